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

// findSecret returns the revealed seed that opens the game's commitment. That of a running game is nil.
func findSecret(entries []*pb.Entry) []byte {
	for _, entry := range slices.Backward(entries) {
		if (chance{seed: entry.GetSeed()}).opens(entries[0].GetCommitment()) {
			return entry.GetSeed()
		}
	}
	return nil
}

// verifyChance redoes all that was dealt, if it has both the game's table and the secret.
func verifyChance(table table, entries []*pb.Entry, roster *roster, secret []byte) *Finding {
	if table == nil || secret == nil {
		return nil
	}
	return chance{seed: roster.seed(secret), byDeal: goesByDeal(entries[0])}.verifyDeals(table, entries, roster)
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

func (c chance) verifyDeals(table table, entries []*pb.Entry, roster *roster) *Finding {
	moves, deals := 0, 0
	for position, entry := range entries {
		var due []*pb.Event
		if roster.holdsFirstDeal(position) {
			due = table.start(c.stream(moves, deals))
		} else if position > 0 && !isTableAction(entry) {
			moves++
			var found *Finding
			if due, found = table.follow(entry, c.stream(moves, deals)); found != nil {
				return found
			}
		}
		recorded := slices.DeleteFunc(slices.Clone(entry.GetEvents()), func(event *pb.Event) bool { return !isChance(event) })
		if !slices.EqualFunc(due, recorded, func(a, b *pb.Event) bool { return proto.Equal(a, b) }) {
			return finding(position, wrongDeal, "the entry's deals and draws are not those that the seed gives")
		}
		if len(due) > 0 {
			deals++
		}
	}
	return nil
}

func isChance(event *pb.Event) bool {
	ginnyO := event.GetGinnyO()
	return event.GetPepper().GetDealt() != nil || event.GetPlugin().GetDealt() != nil ||
		ginnyO.GetFirstChosen() != nil || ginnyO.GetRackDrawn() != nil || ginnyO.GetDrew() != nil
}
