package record

import (
	"crypto/sha256"
	"slices"
	"strings"
	"unicode/utf8"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const (
	// endOfTime is the year 10000. It also keeps a clock's sums from overflowing.
	endOfTime   = 253_402_300_800_000
	longestName = 64
)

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

// checkNames keeps one seat from passing for another in a report, and a name from passing for the report.
func checkNames(creation *pb.Entry) *Finding {
	names := creation.GetSetup().GetPlayers()
	for seat, name := range names {
		switch {
		case strings.TrimSpace(name) == "":
			return fault(creation, badPlayers, "the name of seat %d is blank", seat)
		case utf8.RuneCountInString(name) > longestName:
			return fault(creation, longName, "the name of seat %d is longer than %d characters", seat, longestName)
		case slices.ContainsFunc(names[:seat], func(other string) bool { return strings.EqualFold(name, other) }):
			return fault(creation, badPlayers, "two players are called %q", name)
		}
	}
	return nil
}
