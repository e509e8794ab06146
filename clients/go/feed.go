package tablewright

import (
	"context"
	"io"
	"iter"

	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// WatchGames yields each start and each end of the games that [Client.ListGames] would list and that pass
// the request's filters, once and in the ledger's order. Nil has no filters. After a lost connection it
// resumes with no gap, for as long as that takes. To stop it, leave the loop or cancel the context.
// An error ends it too, such as [ErrDataLoss] when a restore has lost its place.
//
// To go on after a restart, store each reply's Place once you have dealt with it, and give the last
// as the request's After.
func (c *Client) WatchGames(ctx context.Context, request *pb.WatchGamesRequest) iter.Seq2[*pb.WatchGamesResponse, error] {
	first := &pb.WatchGamesRequest{}
	proto.Merge(first, request)
	return func(yield func(*pb.WatchGamesResponse, error) bool) {
		f := feed{client: c, first: first, after: first.After, yield: yield}
		if err := resume(ctx, f.follow); err != nil {
			yield(nil, err)
		}
	}
}

type feed struct {
	client *Client
	first  *pb.WatchGamesRequest
	after  string
	yield  func(*pb.WatchGamesResponse, error) bool
}

func (f *feed) follow(ctx context.Context, heard func()) (bool, error) {
	request := proto.CloneOf(f.first)
	request.After = f.after
	switch err := f.read(ctx, request, heard); err {
	case nil:
		return true, nil
	case io.EOF:
		return false, nil // A proxy closed the stream politely.
	default:
		return false, f.client.explain(ctx, request, err)
	}
}

// read yields the replies of one stream. It returns nil if the caller left the loop.
func (f *feed) read(ctx context.Context, request *pb.WatchGamesRequest, heard func()) error {
	stream, err := f.client.stub.WatchGames(ctx, request)
	if err != nil {
		return err
	}
	for {
		reply, err := stream.Recv()
		if err != nil {
			return err
		}
		heard()
		f.after = reply.GetPlace()
		if reply.GetGame() != nil && !f.yield(reply, nil) {
			return nil
		}
	}
}
