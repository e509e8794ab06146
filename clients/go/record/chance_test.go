package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The blocks here come from sha256sum, and the deals from those blocks by the steps in docs/records.md.

func TestAStreamByDealIgnoresTheMoves(t *testing.T) {
	for deals, want := range []string{
		"29e4e630d4e5c958141655a938cf306289ebd579115e649766b754b88eaa912e420f24d7",
		"6ae818e9a3dc6002e82dc213aec87357a218ee0e70c91cc3e7f3642e6debde8115dd245c",
	} {
		for _, moves := range []int{0, 1, 31} {
			from, words := byDeal.stream(moves, deals), ""
			for range 9 {
				words += fmt.Sprintf("%08x", from.word())
			}
			wantEqual(t, words, want)
		}
	}
}

// threeDeals is Pepper for four, with some other entries before each hand is thrown in.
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
		if found := byDeal.verifyDeals(&pepperTable{players: 4}, threeDeals(between...)); found != nil {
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
