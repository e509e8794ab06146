package tablewright_test

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	tablewright "github.com/tablewright/tablewright/clients/go"
	"github.com/tablewright/tablewright/clients/go/internal/testserver"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func refereed(t *testing.T) *tablewright.Game {
	return must(testserver.Connect(t).CreateGame(t.Context(), &pb.CreateGameRequest{Ruleset: "pepper"}))
}

func fromSheet(t *testing.T, sheet string) *tablewright.Game {
	return must(testserver.Connect(t).CreateGame(t.Context(), &pb.CreateGameRequest{Open: &pb.OpenStart{Sheet: sheet}}))
}

func wantReason(t *testing.T, err error, kind error, reason pb.Reason) {
	t.Helper()
	if failure, ok := errors.AsType[*tablewright.Error](err); !ok || !errors.Is(err, kind) || failure.Reason != reason {
		t.Fatalf("got %v, want %v with %v", err, kind, reason)
	}
}

const pepperDeal = `game pepper
players North East South West
dealer West
hand North JH JD AH KH AS 9C
hand East QH 9H KS QS AC KC
hand South TH AD KD JS TS QC
hand West QD TD 9D 9S JC TC
`

const ginnyODeal = `game ginny-o
players North South
first North
rack North 7H 8H JK 2C 5D KS JK
rack South TH JH 3C 4S 6D 9C QD
North draw 4D
`

func TestTypedPepperActionsAreThoseOfTheSheet(t *testing.T) {
	game, pass := fromSheet(t, pepperDeal), tablewright.Bid(pb.PepperBid_PEPPER_BID_PASS)
	for _, action := range []*pb.Action{
		tablewright.Bid(pb.PepperBid_PEPPER_BID_FOUR), pass, pass, tablewright.Text("pass"),
		tablewright.NameTrump(pb.PepperTrump_PEPPER_TRUMP_HEARTS), tablewright.PlayCard(pb.Card_CARD_JH),
	} {
		must(game.Apply(t.Context(), action))
	}
	_, err := game.Apply(t.Context(), tablewright.PlayCard(pb.Card_CARD_KS))
	wantReason(t, err, tablewright.ErrIllegalAction, pb.Reason_REASON_MUST_FOLLOW_SUIT)
	must(game.Apply(t.Context(), tablewright.Resign(), tablewright.ForSeat(2)))

	want := "North bid 4\nEast pass\nSouth pass\nWest pass\nNorth trump H\nNorth play JH\nSouth resign\n"
	if sheet := must(game.Sheet()); !strings.Contains(sheet, want) || !game.Over() {
		t.Fatalf("the sheet is\n%s", sheet)
	}
}

func TestDoneEndsATurnOfSeveralPlays(t *testing.T) {
	game := fromSheet(t, strings.Replace(ginnyODeal, "first", "rule several_plays true\nfirst", 1))
	played := must(game.Apply(t.Context(), tablewright.Text("play 7H@g8 8H@h8 JK=9H@i8")))
	done := must(game.Apply(t.Context(), tablewright.Done()))
	if sheet := must(game.Sheet()); played.GetTurn() != 0 || done.GetTurn() != 1 || !strings.Contains(sheet, "North done\n") {
		t.Fatalf("the sheet is\n%s", sheet)
	}
}

func TestAPluginsDataReadsAsAMap(t *testing.T) {
	request := &pb.CreateGameRequest{Ruleset: "hearts", Open: &pb.OpenStart{}}
	game := must(testserver.Connect(t).CreateGame(t.Context(), request))
	data := game.Update().GetView().GetPlugin().GetData().AsMap()
	if hands := data["hands"].([]any); data["hand_number"] != 1.0 || len(hands[0].([]any)) != 13 || hands[1] != nil {
		t.Fatal(data)
	}
}

func TestTypedGinnyOActionsAreThoseOfTheSheet(t *testing.T) {
	game := fromSheet(t, ginnyODeal)
	must(game.Apply(t.Context(), tablewright.PlayTiles(
		&pb.GinnyOPlacement{Square: "g8", Card: pb.Card_CARD_7H},
		&pb.GinnyOPlacement{Square: "h8", Card: pb.Card_CARD_8H},
		&pb.GinnyOPlacement{Square: "i8", Card: pb.Card_CARD_9H, Joker: true},
	)))
	_, err := game.Apply(t.Context(), tablewright.PassTurn())
	wantReason(t, err, tablewright.ErrIllegalAction, pb.Reason_REASON_CANNOT_PASS)
	must(game.Apply(t.Context(), tablewright.Exchange(pb.Card_CARD_3C, pb.Card_CARD_4S)))
	last := must(game.Apply(t.Context(), tablewright.Abort()))

	if sheet := must(game.Sheet()); !strings.Contains(sheet, "South exchange 3C 4S\n") || !slices.Equal(last.Scores, []int32{15, 0}) {
		t.Fatalf("the scores are %v, and the sheet is\n%s", last.Scores, sheet)
	}
}

func TestLegalActionsStayOnTheirPositionWhileTheGameMovesOn(t *testing.T) {
	game, seen := fromSheet(t, ginnyODeal), map[string]bool{}
	for action, err := range game.LegalActions(t.Context()) {
		if err != nil || seen[action.Text] {
			t.Fatalf("got %v, %v", action, err)
		}
		if len(seen) == 0 {
			must(game.Apply(t.Context(), action.Action))
		}
		seen[action.Text] = true
	}
	if len(seen) <= 100 || !seen["exchange 2C"] {
		t.Fatalf("the %d actions stop short of North's exchanges", len(seen))
	}
}

func TestAnActionChosenForAnOlderPositionIsStale(t *testing.T) {
	for _, game := range []*tablewright.Game{refereed(t), fromSheet(t, pepperDeal)} {
		seen := game.Update()
		must(game.Apply(t.Context(), tablewright.Text("bid 1"), tablewright.At(seen)))
		_, err := game.Apply(t.Context(), tablewright.Text("pass"), tablewright.At(seen))
		wantReason(t, err, tablewright.ErrStaleState, pb.Reason_REASON_STALE_STATE)
	}
}

func TestAWatchBesideThePlayNeverSetsTheHandleBack(t *testing.T) {
	game := refereed(t)
	var watched []int32
	var watching sync.WaitGroup
	watching.Go(func() {
		for update, err := range game.WatchFrom(t.Context(), 0) {
			watched = append(watched, must(update, err).Position)
		}
	})
	for position := int32(1); position <= 40; position++ {
		must(game.Apply(t.Context(), must(game.Suggest(t.Context()))))
		if game.Update().Position != position || game.Receipt().Position != position {
			t.Fatalf("after move %d the handle is %v", position, game)
		}
	}
	must(game.Apply(t.Context(), tablewright.Abort()))
	watching.Wait()
	if len(watched) != 42 || !slices.IsSorted(watched) {
		t.Fatalf("the watch gave %v", watched)
	}
}

func TestActionsRacingOnAnOpenGameTakeTurns(t *testing.T) {
	game := fromSheet(t, pepperDeal)
	var racing sync.WaitGroup
	for range 3 {
		racing.Go(func() { must(game.Apply(t.Context(), tablewright.Text("pass"))) })
	}
	racing.Wait()
	if sheet := must(game.Sheet()); !strings.HasSuffix(sheet, "North pass\nEast pass\nSouth pass\n") {
		t.Fatalf("the sheet is\n%s", sheet)
	}
}

func TestNoTokenShowsInPrintOrInALog(t *testing.T) {
	game := refereed(t)
	_, refusal := testserver.Connect(t).JoinGame(t.Context(), refereed(t).ID(), game.Token())
	wantReason(t, refusal, tablewright.ErrPermissionDenied, pb.Reason_REASON_BAD_TOKEN)
	var shown strings.Builder
	for _, value := range []any{game, game.Tokens(), *game.Tokens(), refusal} {
		fmt.Fprintf(&shown, "%v %+[1]v %#[1]v %[1]s %[1]q %[1]d\n", value)
		slog.New(slog.NewJSONHandler(&shown, nil)).Info("", "value", value)
		slog.New(slog.NewTextHandler(&shown, nil)).Info("", "value", value)
	}
	for _, token := range append(game.Tokens().Seats, game.Tokens().Spectator, game.Tokens().Host) {
		if strings.Contains(shown.String(), token) {
			t.Fatalf("a token shows in\n%s", &shown)
		}
	}
}

func TestAFailedSaveLeavesNothingBehind(t *testing.T) {
	game, folder := refereed(t), t.TempDir()
	taken := filepath.Join(folder, "taken")
	if err := os.Mkdir(taken, 0o700); err != nil {
		t.Fatal(err)
	}
	wantReason(t, game.SaveRecord(t.Context(), filepath.Join(folder, "record")), tablewright.ErrIllegalAction, pb.Reason_REASON_GAME_RUNNING)
	for _, err := range []error{
		game.SaveReceipt(taken),
		game.SaveSheet(filepath.Join(folder, "sheet")),
		fromSheet(t, pepperDeal).SaveReceipt(filepath.Join(folder, "receipt")),
	} {
		if err == nil {
			t.Error("a save went through")
		}
	}
	if left := must(os.ReadDir(folder)); len(left) != 1 {
		t.Fatalf("the folder holds %v", left)
	}
}
