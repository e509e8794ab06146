package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

type pepperTable struct {
	players int
	dealer  int
	hands   [][]pb.Card
}

func (t *pepperTable) start(from *stream) []*pb.Event {
	t.dealer = int(from.below(uint64(t.players)))
	return t.deal(from)
}

func (t *pepperTable) follow(entry *pb.Entry, from *stream) ([]*pb.Event, *Finding) {
	if play, ok := entry.GetAction().GetPepper().GetKind().(*pb.PepperAction_Play); ok {
		if found := giveUp(t.hands, entry, play.Play); found != nil {
			return nil, found
		}
	}
	if endsGame(entry) || !slices.ContainsFunc(entry.GetEvents(), endsHand) {
		return nil, nil
	}
	t.dealer = (t.dealer + 1) % t.players
	return t.deal(from), nil
}

func endsHand(event *pb.Event) bool {
	return event.GetPepper().GetHandScored() != nil || event.GetPepper().GetThrownIn() != nil
}

func (t *pepperTable) deal(from *stream) []*pb.Event {
	var pack []pb.Card
	for card := pb.Card_CARD_2C; card <= pb.Card_CARD_AS; card++ {
		if rank(card) >= 9 {
			pack = append(pack, card)
		}
	}
	t.hands = make([][]pb.Card, t.players)
	for len(pack) > 0 {
		for step := 1; step <= t.players; step++ {
			seat := (t.dealer + step) % t.players
			t.hands[seat] = append(t.hands[seat], from.take(&pack))
		}
		if t.players == 2 {
			from.take(&pack) // The hand that nobody plays.
		}
	}
	dealt := &pb.PepperEvent_Dealt{Dealer: int32(t.dealer)}
	for _, hand := range t.hands {
		dealt.Hands = append(dealt.Hands, &pb.Cards{Cards: ascending(hand)})
	}
	return []*pb.Event{{Kind: &pb.Event_Pepper{Pepper: &pb.PepperEvent{Kind: &pb.PepperEvent_Dealt_{Dealt: dealt}}}}}
}
