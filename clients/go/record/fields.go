package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// endOfTime is the year 10000. It also keeps a clock's sums from overflowing.
const endOfTime = 253_402_300_800_000

// checkFields checks that an entry has the fields of its place in the game, and no others.
func checkFields(entry *pb.Entry) *Finding {
	isFirst := entry.GetPosition() == 0
	hasDeed := entry.GetSender() != 0 || entry.Seat != nil || entry.GetAction() != nil || entry.GetNote() != ""
	switch {
	case entry.GetTimeMs() < 0 || entry.GetTimeMs() >= endOfTime:
		return fault(entry, MalformedEntry, "the entry's time is no date")
	case isFirst && hasDeed:
		return fault(entry, MalformedEntry, "the first entry may have no sender, seat, action or note")
	case !isFirst && (deedOf(entry) == "" || entry.GetSetup() != nil || len(entry.GetCommitment()) > 0):
		return fault(entry, MalformedEntry, "the entry must hold a typed action, and no setup or commitment")
	case len(entry.GetSeed()) > 0 && !endsGame(entry):
		return fault(entry, MalformedEntry, "the entry reveals a seed, but the game goes on")
	}
	return nil
}

// checkResult checks the events and scores that follow from an action whatever the game.
func checkResult(entry, before *pb.Entry) *Finding {
	kind, events := deedOf(entry), entry.GetEvents()
	switch {
	case kind == gameMove:
		if slices.ContainsFunc(events, isGivingUp) {
			return fault(entry, MalformedEntry, "the game ends as given up, but nobody resigned or aborted")
		}
	case !slices.Equal(entry.GetScores(), before.GetScores()):
		return fault(entry, MalformedEntry, "`%s` may not change the scores", kind)
	case isTableAction(entry):
		if len(events) > 0 {
			return fault(entry, MalformedEntry, "`%s` may have no events", kind)
		}
	case len(events) != 1 || !isOutcomeOf(entry, events[0].GetEnded()):
		return fault(entry, MalformedEntry, "the one event of this `%s` must be its %v", kind, endingOf(entry))
	}
	return nil
}

func isGivingUp(event *pb.Event) bool {
	ending := event.GetEnded().GetEnding()
	return ending == pb.Ending_ENDING_RESIGNED || ending == pb.Ending_ENDING_TIMED_OUT || ending == pb.Ending_ENDING_ABORTED
}

// endingOf is for a resignation or an abort.
func endingOf(entry *pb.Entry) pb.Ending {
	switch {
	case deedOf(entry) == abort:
		return pb.Ending_ENDING_ABORTED
	case entry.GetSender() == byClock:
		return pb.Ending_ENDING_TIMED_OUT
	}
	return pb.Ending_ENDING_RESIGNED
}

func isOutcomeOf(entry *pb.Entry, outcome *pb.Outcome) bool {
	if outcome.GetEnding() != endingOf(entry) {
		return false
	}
	if deedOf(entry) == abort {
		return outcome.ResignedSeat == nil && len(outcome.GetWinners()) == 0
	}
	return outcome.ResignedSeat != nil && outcome.GetResignedSeat() == entry.GetSeat()
}
