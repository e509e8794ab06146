package record

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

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
	`version 1 of "whist"`:                      func(e []*pb.Entry) { e[0].Setup.Ruleset = "whist" },
	`version 2 of "pepper"`:                     func(e []*pb.Entry) { e[0].Setup.RulesVersion = 2 },
	`table rule "kitty"`:                        func(e []*pb.Entry) { e[0].Setup.TableRules["kitty"] = "true" },
	"entry 3 has the unknown value 9 in sender": func(e []*pb.Entry) { e[3].Sender = 9 },
	"entry 0 has the unknown value 99 in cards": func(e []*pb.Entry) { firstHand(e).Cards[0] = 99 },
	"entry 3 has an unknown field in Entry":     func(e []*pb.Entry) { addLaterField(e[3]) },
	"entry 3 has an unknown field in Action":    func(e []*pb.Entry) { addLaterField(e[3].Action) },
	"entry 0 has an unknown field in Cards":     func(e []*pb.Entry) { addLaterField(firstHand(e)) },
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

func TestWhatIsUnknownHidesNoForgery(t *testing.T) {
	for _, introduce := range novelties {
		entries := history(t, "pepper")
		last := len(entries) - 1
		receipt := receiptOf(sign(entries, operatorKey), entries[9])
		introduce(entries)
		wantFinding(t, sign(entries, otherKey), pinned(), UnknownSigner, last)

		file := sign(entries, operatorKey)
		wantFinding(t, file, pinned(receipt), ReceiptMismatch, 9)
		file.links[last].Signature[0] ^= 1
		wantFinding(t, file, pinned(), BadSignature, last)
	}
}
