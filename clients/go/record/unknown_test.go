package record

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	tablewright "github.com/tablewright/tablewright/clients/go"
	"github.com/tablewright/tablewright/clients/go/internal/testserver"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

func addLaterField(message proto.Message) {
	message.ProtoReflect().SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, 99, protowire.VarintType), 1))
}

func firstHand(entries []*pb.Entry) *pb.Cards {
	return entries[0].Events[0].GetPepper().GetDealt().Hands[0]
}

// novelties are what a later release might write, by the words that name each.
var novelties = map[string]func([]*pb.Entry){
	`version 1 of "whist"`:                         func(e []*pb.Entry) { e[0].Setup.Ruleset = "whist" },
	`version 2 of "pepper"`:                        func(e []*pb.Entry) { e[0].Setup.RulesVersion = 2 },
	`table rule "kitty"`:                           func(e []*pb.Entry) { e[0].Setup.TableRules["kitty"] = "true" },
	`entry 3 needs the unknown feature "teleport"`: func(e []*pb.Entry) { e[3].Needs = []string{"several_plays", "teleport"} },
	"entry 3 has the unknown value 9 in sender":    func(e []*pb.Entry) { e[3].Sender = 9 },
	"entry 0 has the unknown value 99 in cards":    func(e []*pb.Entry) { firstHand(e).Cards[0] = 99 },
	"entry 0 has the unknown value 9 in level":     func(e []*pb.Entry) { e[0].Setup.Bots = []*pb.Bot{{Level: 9}} },
	"entry 3 has an unknown field in Entry":        func(e []*pb.Entry) { addLaterField(e[3]) },
	"entry 3 has an unknown field in Action":       func(e []*pb.Entry) { addLaterField(e[3].Action) },
	"entry 0 has an unknown field in Cards":        func(e []*pb.Entry) { addLaterField(firstHand(e)) },
}

func TestWhatALaterReleaseWroteIsNeitherSoundNorUnsound(t *testing.T) {
	for want, introduce := range novelties {
		entries := history(t, "pepper")
		introduce(entries)
		for _, finishedOrRunning := range [][]*pb.Entry{entries, entries[:9]} {
			game, err := verify(sign(finishedOrRunning, operatorKey), pinned())
			if game != nil || !errors.Is(err, ErrCannotJudge) || !errors.Is(err, ErrUnreadable) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", want, err)
			}
		}
	}
}

func TestAPluginsGameIsCheckedForForgeryAndThenNotJudged(t *testing.T) {
	client, ctx := testserver.Connect(t), t.Context()
	game := must(client.CreateGame(ctx, &pb.CreateGameRequest{Ruleset: "hearts"}))
	for range 9 {
		must(game.Apply(ctx, must(game.Suggest(ctx))))
	}
	must(game.Apply(ctx, tablewright.Resign()))
	text, trust := must(game.Record(ctx)), Trust{must(client.PublicKeys(ctx)), []*pb.Receipt{game.Receipt()}}

	verified, err := Verify(bytes.NewReader(text), trust)
	if verified != nil || !errors.Is(err, ErrCannotJudge) || !strings.Contains(err.Error(), `"hearts" is a plug-in's game`) {
		t.Errorf("got %v", err)
	}

	file := must(readRecord(bytes.NewReader(text)))
	links := file.links
	wantFinding(t, file, pinned(), UnknownSigner, 0)
	file.links = slices.Concat(links[:5], links[6:])
	wantFinding(t, file, trust, BrokenChain, 5)
	file.links, file.finished = links[:7], false
	wantFinding(t, file, trust, ReceiptMismatch, 7)
	links[6].Signature[0] ^= 1
	wantFinding(t, file, trust, BadSignature, 6)
}

func TestWhatIsUnknownHidesNoForgery(t *testing.T) {
	for _, introduce := range novelties {
		entries := history(t, "pepper")
		last := len(entries) - 1
		receipt := receiptOf(sign(entries, operatorKey), entries[9])
		introduce(entries)
		wantFinding(t, sign(entries, otherKey), pinned(), UnknownSigner, 0)

		file := sign(entries, operatorKey)
		wantFinding(t, file, pinned(receipt), ReceiptMismatch, 9)
		file.links[last].Signature[0] ^= 1
		wantFinding(t, file, pinned(), BadSignature, last)
	}
}
