package record

import (
	"fmt"
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// table follows just enough of one game to redo its deals and draws.
type table interface {
	// start returns the chance events of position 0.
	start(from *stream) []*pb.Event
	// follow returns those that are due after the entry's move, or says why the seat lacked the cards for it.
	follow(entry *pb.Entry, from *stream) ([]*pb.Event, error)
}

func newTable(setup *pb.Setup) (table, error) {
	players := len(setup.GetPlayers())
	if setup.GetRulesVersion() == 1 && 2 <= players && players <= 4 {
		switch setup.GetRuleset() {
		case "pepper":
			return &pepperTable{players: players}, nil
		case "ginny-o":
			return &ginnyOTable{players: players, severalPlays: hasSeveralPlays(setup)}, nil
		}
	}
	return nil, fmt.Errorf("version %d of %.32q for %d players is unknown", setup.GetRulesVersion(), setup.GetRuleset(), players)
}

// giveUp removes cards from the hand or rack of the seat that acted.
func giveUp(holdings [][]pb.Card, seat int32, cards ...pb.Card) error {
	for _, card := range cards {
		index := -1
		if 0 <= seat && int(seat) < len(holdings) {
			index = slices.Index(holdings[seat], card)
		}
		if index < 0 {
			return fmt.Errorf("seat %d does not hold %v", seat, card)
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
