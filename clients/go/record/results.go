package record

import (
	"bytes"
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// verifyResults checks the events, scores and seed that follow from each action whatever the game.
// The secret is nil unless some entry reveals the one that the game commits to.
func verifyResults(entries []*pb.Entry, roster *roster, secret []byte) *Finding {
	for position, entry := range entries {
		var found *Finding
		switch {
		case slices.ContainsFunc(entry.GetEvents(), isWithdrew):
			found = checkWithdrawal(entry, entries[0])
		case roster.holdsFirstDeal(position):
			found = checkFirstDeal(entry, isPlugins(entries[0]))
		case position == 0:
			found = checkNoEvents(entry)
		default:
			found = checkResult(entry, entries[position-1])
		}
		switch seed := entry.GetSeed(); {
		case found != nil:
			return found
		case !endsGame(entry) && len(seed) > 0:
			return fault(entry, earlySeed, "the entry reveals a seed, but the game goes on")
		case endsGame(entry) && (secret == nil || !bytes.Equal(seed, secret)):
			return fault(entry, wrongSeed, "the game ends without revealing the seed that it was committed to")
		}
	}
	return nil
}

// checkFirstDeal lets only a plug-in tell more than its deals.
func checkFirstDeal(entry *pb.Entry, isPlugins bool) *Finding {
	if !isPlugins && slices.ContainsFunc(entry.GetEvents(), func(event *pb.Event) bool { return !isChance(event) }) {
		return fault(entry, wrongEvents, "the entry holds other events than the first deal")
	}
	return checkEnding(entry)
}

// checkWithdrawal leaves what follows from it to the game's rules, as with a move.
func checkWithdrawal(entry, first *pb.Entry) *Finding {
	events := entry.GetEvents()
	if !hasWithdrawals(first) || !isWithdrawal(entry) || events[0].GetPlugin().GetWithdrew().GetSeat() != entry.GetSeat() ||
		slices.ContainsFunc(events[1:], isWithdrew) {
		return fault(entry, wrongEvents, "the events tell of a withdrawal that the entry does not make")
	}
	return checkEnding(entry)
}

// checkEnding is for an entry in which only the game's rules can end it.
func checkEnding(entry *pb.Entry) *Finding {
	switch events := entry.GetEvents(); {
	case slices.ContainsFunc(events, isGivingUp):
		return fault(entry, wrongEvents, "the game ends as given up, but nobody resigned or aborted")
	case endsGame(entry) && slices.IndexFunc(events, isEnding) < len(events)-1:
		return fault(entry, wrongEvents, "the entry holds events after the game's end")
	}
	return nil
}

func checkResult(entry, before *pb.Entry) *Finding {
	kind, events := deedOf(entry), entry.GetEvents()
	switch {
	case kind == gameMove:
		return checkEnding(entry)
	case slices.ContainsFunc(events, isChance):
		return checkNoEvents(entry)
	case !slices.Equal(entry.GetScores(), before.GetScores()):
		return fault(entry, wrongScore, "`%s` may not change the scores", kind)
	case isTableAction(entry):
		return checkNoEvents(entry)
	case len(events) != 1 || !isOutcomeOf(entry, events[0].GetEnded()):
		return fault(entry, wrongEvents, "the one event of this `%s` must be its %v", kind, endingOf(entry))
	}
	return nil
}

func checkNoEvents(entry *pb.Entry) *Finding {
	switch {
	case slices.ContainsFunc(entry.GetEvents(), isChance):
		return fault(entry, strayDeal, "the entry holds a deal or a draw, and none is due")
	case len(entry.GetEvents()) > 0:
		return fault(entry, wrongEvents, "the entry holds events, and none is due")
	}
	return nil
}

func isWithdrew(event *pb.Event) bool { return event.GetPlugin().GetWithdrew() != nil }

func isEnding(event *pb.Event) bool { return event.GetEnded() != nil }

func endsGame(entry *pb.Entry) bool { return slices.ContainsFunc(entry.GetEvents(), isEnding) }

func isGivingUp(event *pb.Event) bool {
	switch event.GetEnded().GetEnding() {
	case pb.Ending_ENDING_RESIGNED, pb.Ending_ENDING_TIMED_OUT, pb.Ending_ENDING_ABORTED:
		return true
	}
	return isEnding(event) && event.GetEnded().ResignedSeat != nil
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
