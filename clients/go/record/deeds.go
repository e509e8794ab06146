package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const (
	bySeat     = pb.Sender_SENDER_SEAT
	byHost     = pb.Sender_SENDER_HOST
	byOperator = pb.Sender_SENDER_OPERATOR
	byBot      = pb.Sender_SENDER_BOT
	byClock    = pb.Sender_SENDER_CLOCK
)

// deed is the kind of an entry's action. All but gameMove are named as in the proto files.
type deed string

const (
	gameMove      deed = "move"
	resign        deed = "resign"
	abort         deed = "abort"
	leave         deed = "leave"
	comeBack      deed = "come_back"
	pause         deed = "pause"
	resume        deed = "resume"
	giveTime      deed = "give_time"
	tokenReplaced deed = "token_replaced"
	outage        deed = "outage"
	sit           deed = "sit"
	cut           deed = "cut"
)

// permits say who may send each deed, and whether it may name a seat and may name none.
var permits = map[deed]struct {
	senders            []pb.Sender
	forSeat, forNoSeat bool
}{
	gameMove:      {senders: []pb.Sender{bySeat, byHost, byBot, byClock}, forSeat: true},
	resign:        {senders: []pb.Sender{bySeat, byHost, byClock}, forSeat: true},
	abort:         {senders: []pb.Sender{byHost, byOperator}, forNoSeat: true},
	leave:         {senders: []pb.Sender{bySeat, byHost}, forSeat: true},
	comeBack:      {senders: []pb.Sender{bySeat, byHost}, forSeat: true},
	pause:         {senders: []pb.Sender{byHost}, forNoSeat: true},
	resume:        {senders: []pb.Sender{byHost}, forNoSeat: true},
	giveTime:      {senders: []pb.Sender{byHost}, forSeat: true},
	tokenReplaced: {senders: []pb.Sender{byHost}, forSeat: true, forNoSeat: true},
	outage:        {senders: []pb.Sender{byClock}, forNoSeat: true},
	sit:           {senders: []pb.Sender{bySeat}, forSeat: true},
	cut:           {senders: []pb.Sender{bySeat}, forSeat: true},
}

// deedOf is empty if the entry has no typed action.
func deedOf(entry *pb.Entry) deed {
	switch kind := entry.GetAction().GetKind().(type) {
	case nil, *pb.Action_Text:
		return ""
	case *pb.Action_Resign_:
		return resign
	case *pb.Action_Abort_:
		return abort
	case *pb.Action_Table:
		action := kind.Table.ProtoReflect()
		if arm := action.WhichOneof(action.Descriptor().Oneofs().ByName("kind")); arm != nil {
			return deed(arm.Name())
		}
		return ""
	}
	return gameMove
}

func isTableAction(entry *pb.Entry) bool { return entry.GetAction().GetTable() != nil }

// isWithdrawal is for a resignation that the game says it has gone on from.
func isWithdrawal(entry *pb.Entry) bool {
	events := entry.GetEvents()
	return deedOf(entry) == resign && len(events) > 0 && isWithdrew(events[0])
}

func replacesHostToken(entry *pb.Entry) bool {
	return entry.GetAction().GetTable().GetTokenReplaced().GetHost()
}

func checkSender(entry *pb.Entry, players int) *Finding {
	kind, sender := deedOf(entry), entry.GetSender()
	switch permit := permits[kind]; {
	case !slices.Contains(permit.senders, sender):
		return fault(entry, wrongSender, "%v may not send `%s`", sender, kind)
	case entry.Seat == nil && !permit.forNoSeat:
		return fault(entry, wrongSender, "`%s` must name a seat", kind)
	case entry.Seat != nil && !permit.forSeat:
		return fault(entry, wrongSender, "`%s` may not name a seat", kind)
	case entry.Seat != nil && replacesHostToken(entry):
		return fault(entry, wrongSender, "a replacement of the host's token may not name a seat")
	case entry.GetNote() != "" && sender != byHost && sender != byOperator:
		return fault(entry, wrongSender, "only the host or the operator adds a note")
	case entry.GetSigned() != nil && sender != bySeat:
		return fault(entry, wrongSender, "only a seat signs an action")
	case !isSeat(entry.GetSeat(), players):
		return fault(entry, noSuchSeat, "there is no seat %d", entry.GetSeat())
	}
	return nil
}

func isSeat(seat int32, players int) bool { return 0 <= seat && int(seat) < players }
