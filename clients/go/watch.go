package tablewright

import (
	"context"
	"errors"
	"io"
	"iter"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Watch yields every position of a refereed game once and in order, from the handle's present one
// to the game's end, and moves the handle along. After a lost connection it resumes with no gap, for
// as long as that takes. To stop it, leave the loop or cancel the context. An error ends it too,
// such as [ErrPermissionDenied] when another handle replaces the token.
func (g *Game) Watch(ctx context.Context) iter.Seq2[*pb.Update, error] {
	return g.WatchFrom(ctx, g.Update().GetPosition())
}

// WatchFrom is [Game.Watch] from a given position, where 0 is the game's creation.
func (g *Game) WatchFrom(ctx context.Context, position int32) iter.Seq2[*pb.Update, error] {
	return g.WatchIncluding(ctx, position, nil)
}

// WatchIncluding is [Game.WatchFrom], and asks for more with each update, as [Including] does.
func (g *Game) WatchIncluding(ctx context.Context, position int32, include *pb.Include) iter.Seq2[*pb.Update, error] {
	return func(yield func(*pb.Update, error) bool) {
		w := watch{game: g, include: include, next: position, yield: yield}
		if g.isOpen() {
			yield(nil, errOpenGame)
		} else if err := resume(ctx, w.follow); err != nil {
			yield(nil, err)
		}
	}
}

type watch struct {
	game    *Game
	include *pb.Include
	yield   func(*pb.Update, error) bool
	next    int32
}

func (w *watch) follow(ctx context.Context, heard func()) (bool, error) {
	request := &pb.WatchGameRequest{GameId: w.game.id, Token: w.game.Token(), Include: w.include, FromPosition: w.next, Receipt: w.game.Receipt()}
	err := w.read(ctx, request, heard)
	switch err {
	case nil:
		return true, nil
	case io.EOF:
		// The game ended before the position asked for, or a proxy closed the stream politely.
		var latest *pb.Update
		latest, err = w.game.CatchUp(ctx)
		if err == nil && latest.GetOutcome() != nil && latest.GetPosition() < w.next {
			return true, nil
		}
	default:
		err = w.game.client.explain(ctx, request, err)
	}
	return false, w.game.renewToken(ctx, request.Token, err)
}

// read yields the updates of one stream. It returns nil if the game ended or the caller left the loop.
func (w *watch) read(ctx context.Context, request *pb.WatchGameRequest, heard func()) error {
	stream, err := w.game.client.stub.WatchGame(ctx, request)
	if err != nil {
		return err
	}
	for {
		// No update may ever come while the cut is owed, so a failure starts the stream again.
		if err := w.game.cut(ctx, w.include); err != nil {
			return err
		}
		reply, err := stream.Recv()
		if err != nil {
			return err
		}
		heard()
		update := reply.GetUpdate()
		w.next = update.GetPosition() + 1
		if err := w.game.take(update, reply.GetNowMs()); err != nil {
			return err
		}
		// The caller gets this update even if the server is now out of reach.
		if err := w.game.cut(ctx, w.include); err != nil && !errors.Is(err, ErrUnavailable) {
			return err
		}
		if !w.yield(update, nil) || update.GetOutcome() != nil {
			return nil
		}
	}
}
