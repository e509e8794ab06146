package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// table follows just enough of one game to redo its deals and draws.
type table interface {
	// start returns the chance events of position 0.
	start(from *stream) []*pb.Event
	// follow returns those that are due after the entry's move, or says why the seat lacked the cards for it.
	follow(entry *pb.Entry, from *stream) ([]*pb.Event, *Finding)
}

// newTable is nil for a game that this package cannot deal.
func newTable(setup *pb.Setup) table {
	players := len(setup.GetPlayers())
	if setup.GetRulesVersion() == 1 && 2 <= players && players <= 4 {
		switch setup.GetRuleset() {
		case "pepper":
			return &pepperTable{players: players}
		case "ginny-o":
			return &ginnyOTable{players: players, severalPlays: hasSeveralPlays(setup)}
		}
	}
	return nil
}

// giveUp removes cards from the hand or rack of the seat that acted.
func giveUp(holdings [][]pb.Card, entry *pb.Entry, cards ...pb.Card) *Finding {
	seat := entry.GetSeat()
	for _, card := range cards {
		index := -1
		if 0 <= seat && int(seat) < len(holdings) {
			index = slices.Index(holdings[seat], card)
		}
		if index < 0 {
			return fault(entry, cardNotHeld, "seat %d does not hold %s", seat, cardText(card))
		}
		holdings[seat] = slices.Delete(holdings[seat], index, index+1)
	}
	return nil
}

func ascending(cards []pb.Card) []pb.Card { return slices.Sorted(slices.Values(cards)) }

// rank runs from 2 to 14, the ace. A joker's is 0.
func rank(card pb.Card) int {
	if card == pb.Card_CARD_JOKER {
		return 0
	}
	return int(card-1)%13 + 2
}
