package record

import (
	"bytes"
	"crypto/sha256"
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// endOfTime is the year 10000. It also keeps a clock's sums from overflowing.
const endOfTime = 253_402_300_800_000

// checkFields checks that an entry has the fields of its place in the game, and no others.
func checkFields(entry *pb.Entry) *Finding {
	isFirst := entry.GetPosition() == 0
	hasDeed := entry.GetSender() != 0 || entry.Seat != nil || entry.GetAction() != nil || entry.GetNote() != "" || entry.GetSigned() != nil
	_, isText := entry.GetAction().GetKind().(*pb.Action_Text)
	switch {
	case entry.GetTimeMs() < 0 || entry.GetTimeMs() >= endOfTime:
		return fault(entry, malformedEntry, "the entry's time is no date")
	case isFirst && (hasDeed || entry.GetSetup() == nil || len(entry.GetCommitment()) != sha256.Size):
		return fault(entry, malformedEntry, "the first entry must hold a setup and a commitment, and no action")
	case !isFirst && (isText || entry.GetSetup() != nil || len(entry.GetCommitment()) > 0):
		return fault(entry, malformedEntry, "the entry must hold a typed action, and no setup or commitment")
	case !isFirst && deedOf(entry) == "":
		return fault(entry, malformedAction, "the entry holds no action")
	}
	return nil
}

// checkGame refuses a move of another game, which might have the same text as the one that was signed.
func checkGame(entry *pb.Entry, setup *pb.Setup) *Finding {
	action, ruleset := entry.GetAction(), setup.GetRuleset()
	isPepper, isGinnyO := action.GetPepper() != nil, action.GetGinnyO() != nil
	if deedOf(entry) == gameMove && (isPepper != (ruleset == "pepper") || isGinnyO != (ruleset == "ginny-o")) {
		return fault(entry, wrongGame, "the move is one of another game")
	}
	return nil
}

// verifyResults checks the events, scores and seed that follow from each action whatever the game.
// The secret is nil unless some entry reveals the one that the game commits to.
func verifyResults(entries []*pb.Entry, roster *roster, secret []byte) *Finding {
	for position, entry := range entries {
		switch {
		case roster.holdsFirstDeal(position):
		case position == 0:
			if found := checkNoEvents(entry); found != nil {
				return found
			}
		default:
			if found := checkResult(entry, entries[position-1]); found != nil {
				return found
			}
		}
		switch seed := entry.GetSeed(); {
		case !endsGame(entry) && len(seed) > 0:
			return fault(entry, earlySeed, "the entry reveals a seed, but the game goes on")
		case endsGame(entry) && (secret == nil || !bytes.Equal(seed, secret)):
			return fault(entry, wrongSeed, "the game ends without revealing the seed that it was committed to")
		}
	}
	return nil
}

func checkResult(entry, before *pb.Entry) *Finding {
	kind, events := deedOf(entry), entry.GetEvents()
	switch {
	case kind == gameMove:
		if slices.ContainsFunc(events, isGivingUp) {
			return fault(entry, wrongEvents, "the game ends as given up, but nobody resigned or aborted")
		}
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
