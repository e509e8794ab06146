package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// threeDeals is Pepper for four, with some other entries before each hand is thrown in.
// The hands were worked out from the output of sha256sum, by the steps in docs/records.md.
func threeDeals(between ...*pb.Entry) (entries []*pb.Entry) {
	for dealer, hands := range []string{
		"KD AD TH AH TS QS | TC JC QC TD JH KH | KC AC QD 9H QH AS | 9C 9D JD 9S JS KS",
		"QC KC KD TH JH AS | 9C 9D AH TS JS KS | TC QD AD KH 9S QS | JC AC TD JD 9H QH",
		"9C KC JD 9H JS KS | JC AC KD QH AH QS | TC QC 9D QD KH 9S | TD AD TH JH TS AS",
	} {
		dealt := fmt.Sprint("dealer: ", dealer)
		for hand := range strings.SplitSeq(hands, " | ") {
			dealt += " hands {cards: [CARD_" + strings.ReplaceAll(hand, " ", ", CARD_") + "]}"
		}
		entries = append(entries, parseEntry("events {pepper {thrown_in {}}} events {pepper {dealt {%s}}}", dealt))
		entries = append(entries, between...)
	}
	return entries
}

func TestByDealTheSeedAloneFixesEveryHand(t *testing.T) {
	call, pause := entryOf(0, "SEAT", "0", "pepper {}"), entryOf(0, "HOST", "", "table {pause {}}")
	for _, between := range [][]*pb.Entry{nil, {call}, {call, pause, call, call}} {
		if found := byDeal.verifyDeals(&pepperTable{players: 4}, threeDeals(between...), nil); found != nil {
			t.Errorf("with %d entries between the deals: %v", len(between), found)
		}
	}
}

func TestAGameDealtByDealMustSaySo(t *testing.T) {
	for _, ruleset := range []string{"pepper", "ginny-o", withSeveralPlays} {
		entries := history(t, ruleset)
		entries[0].Needs = slices.DeleteFunc(entries[0].Needs, func(name string) bool { return name == "deal_streams" })
		wantFinding(t, sign(entries, operatorKey), pinned(), WrongChance, 0)
	}
}

func TestASeedOfNoBytesOrTooManyOpensNoCommitment(t *testing.T) {
	for length, want := range map[int]bool{0: false, 1: true, 64: true, 65: false} {
		if each := (chance{seed: make([]byte, length)}); each.opens(each.commitment()) != want {
			t.Errorf("a seed of %d bytes: want %v", length, want)
		}
	}
}
