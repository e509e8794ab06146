package tablewright

import (
	"context"
	"slices"
	"time"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// MayMove reports whether the token's seat is to move, as far as the handle has seen: it is that seat's
// turn, the game is not paused, and no bot holds the seat. It is false for a token that is no seat's.
func (g *Game) MayMove() bool {
	update := g.Update()
	if g.isOpen() || update.Turn == nil || update.GetView() == nil || update.View.Seat == nil {
		return false
	}
	seat := update.View.GetSeat()
	return update.GetTurn() == seat && !update.GetPaused() && !slices.Contains(update.GetBotSeats(), seat)
}

// Leave hands the seat to the quick bot, until [Game.ComeBack]. The host names the seat with [ForSeat].
func (g *Game) Leave(ctx context.Context, options ...MoveOption) (*pb.Update, error) {
	return g.atTable(ctx, &pb.TableAction{Kind: &pb.TableAction_Leave_{Leave: &pb.TableAction_Leave{}}}, options)
}

// ComeBack takes the seat back from the bot, after [Game.Leave] or two time-outs in a row.
func (g *Game) ComeBack(ctx context.Context, options ...MoveOption) (*pb.Update, error) {
	return g.atTable(ctx, &pb.TableAction{Kind: &pb.TableAction_ComeBack_{ComeBack: &pb.TableAction_ComeBack{}}}, options)
}

// Pause stops the moves, the bots and the clocks. It takes the host's token.
func (g *Game) Pause(ctx context.Context, options ...MoveOption) (*pb.Update, error) {
	return g.atTable(ctx, &pb.TableAction{Kind: &pb.TableAction_Pause_{Pause: &pb.TableAction_Pause{}}}, options)
}

// Resume starts a paused game again. It takes the host's token.
func (g *Game) Resume(ctx context.Context, options ...MoveOption) (*pb.Update, error) {
	return g.atTable(ctx, &pb.TableAction{Kind: &pb.TableAction_Resume_{Resume: &pb.TableAction_Resume{}}}, options)
}

// GiveTime adds to a seat's reserve, in whole milliseconds. It takes the host's token.
func (g *Game) GiveTime(ctx context.Context, seat int32, extra time.Duration, options ...MoveOption) (*pb.Update, error) {
	gift := &pb.TableAction_GiveTime_{GiveTime: &pb.TableAction_GiveTime{TimeMs: extra.Milliseconds()}}
	return g.atTable(ctx, &pb.TableAction{Kind: gift}, append(slices.Clip(options), ForSeat(seat)))
}

func (g *Game) atTable(ctx context.Context, action *pb.TableAction, options []MoveOption) (*pb.Update, error) {
	return g.Apply(ctx, &pb.Action{Kind: &pb.Action_Table{Table: action}}, options...)
}
