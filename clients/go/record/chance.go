package record

import (
	"bytes"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const longestSeed = 64

// chance is where a game's deals and draws come from.
type chance struct {
	seed []byte
	// byDeal keys the streams by the count of deals, which a longer auction does not change.
	// Otherwise they go by the count of moves.
	byDeal bool
}

// verifyChance checks the seed that a finished game reveals, and then all that was dealt from it.
func verifyChance(table table, entries []*pb.Entry) *Finding {
	first, last := entries[0], entries[len(entries)-1]
	if !endsGame(last) {
		return nil // The seed is still secret.
	}
	revealed := chance{seed: last.GetSeed(), byDeal: goesByDeal(first)}
	if !revealed.opens(first.GetCommitment()) {
		return fault(last, BrokenCommitment, "the revealed seed does not give the first entry's commitment")
	}
	return revealed.verifyDeals(table, entries)
}

func (c chance) commitment() []byte { return hash([]byte("tablewright/v1/commitment"), c.seed) }

func (c chance) opens(commitment []byte) bool {
	return 0 < len(c.seed) && len(c.seed) <= longestSeed && bytes.Equal(c.commitment(), commitment)
}

// stream is for one entry. The moves include its own, and the deals are the earlier entries that hold a deal or a draw.
func (c chance) stream(moves, deals int) *stream {
	if c.byDeal {
		return newStream("tablewright/v2/chance", c.seed, deals)
	}
	return newStream("tablewright/v1/chance", c.seed, moves)
}

func (c chance) verifyDeals(table table, entries []*pb.Entry) *Finding {
	moves, deals := 0, 0
	for position, entry := range entries {
		var due []*pb.Event
		if position == 0 {
			due = table.start(c.stream(moves, deals))
		} else if !isTableAction(entry) {
			moves++
			var err error
			if due, err = table.follow(entry, c.stream(moves, deals)); err != nil {
				return finding(position, WrongChance, err.Error())
			}
		}
		recorded := slices.DeleteFunc(slices.Clone(entry.GetEvents()), func(event *pb.Event) bool { return !isChance(event) })
		if !slices.EqualFunc(due, recorded, func(a, b *pb.Event) bool { return proto.Equal(a, b) }) {
			return finding(position, WrongChance, "the entry's deals and draws are not those that the seed gives")
		}
		if len(due) > 0 {
			deals++
		}
	}
	return nil
}

func isChance(event *pb.Event) bool {
	ginnyO := event.GetGinnyO()
	return event.GetPepper().GetDealt() != nil ||
		ginnyO.GetFirstChosen() != nil || ginnyO.GetRackDrawn() != nil || ginnyO.GetDrew() != nil
}
