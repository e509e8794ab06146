package record

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// table follows just enough of one game to redo its deals and draws.
type table interface {
	// start returns the chance events of position 0.
	start(chance *stream) []*pb.Event
	// follow returns those that are due after the entry's move, or says why the seat lacked the cards for it.
	follow(entry *pb.Entry, chance *stream) ([]*pb.Event, error)
}

// verifyChance goes by the count of moves, so a table action changes no deal.
func verifyChance(table table, entries []*pb.Entry, seed []byte) *Finding {
	moves := 0
	for position, entry := range entries {
		var due []*pb.Event
		if position == 0 {
			due = table.start(newStream(seed, 0))
		} else if !isTableAction(entry) {
			moves++
			var err error
			if due, err = table.follow(entry, newStream(seed, moves)); err != nil {
				return finding(position, WrongChance, err.Error())
			}
		}
		recorded := slices.DeleteFunc(slices.Clone(entry.GetEvents()), func(event *pb.Event) bool { return !isChance(event) })
		if !slices.EqualFunc(due, recorded, func(a, b *pb.Event) bool { return proto.Equal(a, b) }) {
			return finding(position, WrongChance, "the entry's deals and draws are not those that the seed gives")
		}
	}
	return nil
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

func isChance(event *pb.Event) bool {
	ginnyO := event.GetGinnyO()
	return event.GetPepper().GetDealt() != nil ||
		ginnyO.GetFirstChosen() != nil || ginnyO.GetRackDrawn() != nil || ginnyO.GetDrew() != nil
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
