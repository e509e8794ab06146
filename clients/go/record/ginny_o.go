package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const rackSize = 7

type ginnyOTable struct {
	players      int
	severalPlays bool
	turn         int
	box          []pb.Card
	racks        [][]pb.Card
}

func (t *ginnyOTable) start(from *stream) []*pb.Event {
	t.turn = t.chooseFirst(from)
	first := &pb.GinnyOEvent_FirstChosen{FirstChosen: &pb.GinnyOEvent_Seat{Seat: int32(t.turn)}}
	events := []*pb.Event{ginnyOEvent(&pb.GinnyOEvent{Kind: first})}
	t.box, t.racks = t.fullBox(), make([][]pb.Card, t.players)
	for seat := range t.players {
		rack := &pb.GinnyOEvent_RackDrawn{RackDrawn: t.draw(from, seat, rackSize)}
		events = append(events, ginnyOEvent(&pb.GinnyOEvent{Kind: rack}))
	}
	return append(events, t.drawForTurn(from, 1)...)
}

func (t *ginnyOTable) follow(entry *pb.Entry, from *stream) ([]*pb.Event, *Finding) {
	action := entry.GetAction().GetGinnyO()
	if action == nil {
		return nil, nil // A resignation or an abort.
	}
	if int(entry.GetSeat()) != t.turn {
		return nil, fault(entry, notYourTurn, "seat %d acts, but the turn and its draws are seat %d's", entry.GetSeat(), t.turn)
	}
	exchanged := action.GetExchange().GetCards()
	if found := giveUp(t.racks, entry, append(tilesLaid(action.GetPlay()), exchanged...)...); found != nil {
		return nil, found
	}
	if t.severalPlays && action.GetPlay() != nil {
		return nil, nil // The seat keeps the turn, and draws once it is done.
	}
	t.box = ascending(append(t.box, exchanged...))
	events := t.drawForTurn(from, rackSize-len(t.racks[t.turn]))
	if endsGame(entry) {
		return events, nil
	}
	t.turn = (t.turn + 1) % t.players
	return append(events, t.drawForTurn(from, 1)...), nil
}

func (t *ginnyOTable) fullBox() (box []pb.Card) {
	sets := 1
	if t.players > 2 {
		sets = 2
	}
	for range sets {
		for card := pb.Card_CARD_2C; card <= pb.Card_CARD_AS; card++ {
			box = append(box, card)
		}
		box = append(box, pb.Card_CARD_JOKER, pb.Card_CARD_JOKER)
	}
	return ascending(box)
}

func (t *ginnyOTable) chooseFirst(from *stream) int {
	contenders := []int{0, 1, 2, 3}[:t.players]
	box := t.fullBox()
	for len(contenders) > 1 {
		if len(box) < len(contenders) {
			box = t.fullBox()
		}
		ranks := make([]int, t.players)
		for _, seat := range contenders {
			ranks[seat] = rank(from.take(&box))
		}
		contenders = slices.DeleteFunc(contenders, func(seat int) bool { return ranks[seat] < slices.Max(ranks) })
	}
	return contenders[0]
}

// drawForTurn draws for the seat to move. If it gets no tile, there is no event.
func (t *ginnyOTable) drawForTurn(from *stream, wanted int) []*pb.Event {
	count := min(wanted, len(t.box))
	if count <= 0 {
		return nil
	}
	return []*pb.Event{ginnyOEvent(&pb.GinnyOEvent{Kind: &pb.GinnyOEvent_Drew{Drew: t.draw(from, t.turn, count)}})}
}

func (t *ginnyOTable) draw(from *stream, seat, count int) *pb.GinnyOEvent_Tiles {
	tiles := make([]pb.Card, count)
	for i := range tiles {
		tiles[i] = from.take(&t.box)
	}
	t.racks[seat] = append(t.racks[seat], tiles...)
	return &pb.GinnyOEvent_Tiles{Seat: int32(seat), Count: int32(count), Tiles: ascending(tiles)}
}

func tilesLaid(play *pb.GinnyOAction_Play) (tiles []pb.Card) {
	for _, placement := range play.GetPlacements() {
		if placement.GetJoker() {
			tiles = append(tiles, pb.Card_CARD_JOKER)
		} else {
			tiles = append(tiles, placement.GetCard())
		}
	}
	return tiles
}

func ginnyOEvent(event *pb.GinnyOEvent) *pb.Event {
	return &pb.Event{Kind: &pb.Event_GinnyO{GinnyO: event}}
}
