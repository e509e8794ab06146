package tablewright_test

import (
	"context"
	"crypto/rand"
	"iter"
	"slices"
	"sync"
	"testing"

	tablewright "github.com/tablewright/tablewright/clients/go"
	"github.com/tablewright/tablewright/clients/go/internal/testserver"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Programs name these methods in interfaces of their own, which a variadic parameter would break.
var (
	_ interface {
		JoinGame(context.Context, string, string) (*tablewright.Game, error)
	} = (*tablewright.Client)(nil)
	_ interface {
		CatchUp(context.Context) (*pb.Update, error)
		Watch(context.Context) iter.Seq2[*pb.Update, error]
		WatchFrom(context.Context, int32) iter.Seq2[*pb.Update, error]
	} = (*tablewright.Game)(nil)
)

func TestATableActionAtAnOlderUpdateIsTakenAtTheLatest(t *testing.T) {
	game := refereed(t)
	start := game.Update()
	must(game.Pause(t.Context()))
	must(game.Resume(t.Context()))
	again := must(game.Pause(t.Context(), tablewright.At(start)))
	if again.Position != 3 || !game.Update().Paused || game.Receipt().Position != 3 {
		t.Fatalf("the second pause is at %d, and the handle is %v", again.Position, game)
	}
}

func TestRacingReplacementsLeaveTheHandleWithTheLiveToken(t *testing.T) {
	game := refereed(t)
	seat, first := game.Update().GetTurn(), game.Tokens()
	original := first.Seats[seat]
	var racing sync.WaitGroup
	for range 6 {
		racing.Go(func() { must(game.ReplaceToken(t.Context(), seat)) })
	}
	racing.Wait()
	if moved := must(game.Relay(t.Context(), seat, tablewright.Text("pass"))); moved.Position != 7 {
		t.Fatalf("the move is at %d", moved.Position)
	}
	if first.Seats[seat] != original {
		t.Fatal("the tokens changed under their reader")
	}
}

func TestAnOpenGameGivesItsLegalActionsOnCatchingUp(t *testing.T) {
	game, include := fromSheet(t, pepperDeal), &pb.Include{LegalActions: true}
	moved := must(game.Apply(t.Context(), tablewright.Text("bid 4"), tablewright.Including(include)))
	sheet := must(game.Sheet())
	actions := must(game.CatchUpIncluding(t.Context(), include)).GetLegalActions().GetActions()
	if !slices.ContainsFunc(actions, func(action *pb.LegalAction) bool { return action.Text == "pass" }) {
		t.Fatalf("East may only %v", actions)
	}
	if game.Update() != moved || must(game.Sheet()) != sheet || include.SheetLines {
		t.Fatal("the handle or the caller's message has changed")
	}
}

func TestAListCanBeLeftAndReadAgain(t *testing.T) {
	client, labels := testserver.Connect(t), map[string]string{"room": rand.Text()}
	for range 3 {
		must(client.CreateGame(t.Context(), &pb.CreateGameRequest{Ruleset: "pepper", Labels: labels}))
	}
	games := client.ListGames(t.Context(), &pb.ListGamesRequest{Labels: labels, PageSize: 1})
	read := func(most int) (ids []string) {
		for game, err := range games {
			if ids = append(ids, must(game, err).GameId); len(ids) == most {
				break
			}
		}
		return ids
	}
	if two, all := read(2), read(9); len(all) != 3 || !slices.Equal(two, all[:2]) {
		t.Fatalf("got %v, and then %v", two, all)
	}
}
