package record

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// echo is a move as an event repeats it.
type echo struct {
	seat   int32
	action *pb.Action
}

// verifyEchoes checks that each move of Pepper or Ginny-O has one event that repeats it. Players are told
// the events, so otherwise an entry could keep the bid that was signed, and tell of another.
func verifyEchoes(entries []*pb.Entry) *Finding {
	if isPlugins(entries[0]) {
		return nil
	}
	for _, entry := range entries {
		if deedOf(entry) != gameMove {
			continue
		}
		var echoes []*echo
		for _, event := range entry.GetEvents() {
			if told := echoIn(event); told != nil {
				echoes = append(echoes, told)
			}
		}
		if len(echoes) != 1 || echoes[0].seat != entry.GetSeat() || !proto.Equal(inOrder(echoes[0].action), inOrder(entry.GetAction())) {
			return fault(entry, wrongEvents, "the events do not tell of the move that seat %d has made", entry.GetSeat())
		}
	}
	return nil
}

// echoIn is nil for an event that only follows from a move.
func echoIn(event *pb.Event) *echo {
	pepper := func(seat int32, move *pb.PepperAction) *echo {
		return &echo{seat, &pb.Action{Kind: &pb.Action_Pepper{Pepper: move}}}
	}
	switch told := event.GetPepper().GetKind().(type) {
	case *pb.PepperEvent_Called:
		return pepper(told.Called.GetSeat(), &pb.PepperAction{Kind: &pb.PepperAction_Bid{Bid: told.Called.GetBid()}})
	case *pb.PepperEvent_TrumpNamed_:
		return pepper(told.TrumpNamed.GetSeat(), &pb.PepperAction{Kind: &pb.PepperAction_Trump{Trump: told.TrumpNamed.GetTrump()}})
	case *pb.PepperEvent_CardPlayed_:
		return pepper(told.CardPlayed.GetSeat(), &pb.PepperAction{Kind: &pb.PepperAction_Play{Play: told.CardPlayed.GetCard()}})
	}
	ginnyO := func(seat int32, move *pb.GinnyOAction) *echo {
		return &echo{seat, &pb.Action{Kind: &pb.Action_GinnyO{GinnyO: move}}}
	}
	switch told := event.GetGinnyO().GetKind().(type) {
	case *pb.GinnyOEvent_Played_:
		play := &pb.GinnyOAction_Play{Placements: told.Played.GetPlacements()}
		return ginnyO(told.Played.GetSeat(), &pb.GinnyOAction{Kind: &pb.GinnyOAction_Play_{Play: play}})
	case *pb.GinnyOEvent_Exchanged:
		tiles := &pb.Cards{Cards: told.Exchanged.GetTiles()}
		return ginnyO(told.Exchanged.GetSeat(), &pb.GinnyOAction{Kind: &pb.GinnyOAction_Exchange{Exchange: tiles}})
	case *pb.GinnyOEvent_Passed:
		return ginnyO(told.Passed.GetSeat(), &pb.GinnyOAction{Kind: &pb.GinnyOAction_PassTurn{PassTurn: &pb.GinnyOAction_Pass{}}})
	case *pb.GinnyOEvent_Done:
		return ginnyO(told.Done.GetSeat(), &pb.GinnyOAction{Kind: &pb.GinnyOAction_Done_{Done: &pb.GinnyOAction_Done{}}})
	}
	return nil
}
