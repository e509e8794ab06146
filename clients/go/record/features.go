package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The features that an entry may need.
const (
	withBots     = "bots"
	withClock    = "clock"
	dealStreams  = "deal_streams"
	inEvent      = "event"
	withHints    = "hints"
	hostToken    = "host_token"
	playersSign  = "players_sign"
	plugins      = "plugins"
	sameDeals    = "same_deals"
	severalPlays = "several_plays" // Also the name of its table rule.
	startPaused  = "start_paused"
	tableActions = "table_actions"
	withdrawals  = "withdrawals"
)

var features = []string{withBots, withClock, dealStreams, inEvent, withHints, hostToken, playersSign, plugins, sameDeals, severalPlays, startPaused, tableActions, withdrawals}

func hasSeveralPlays(setup *pb.Setup) bool { return setup.GetTableRules()[severalPlays] == "true" }

// goesByDeal takes the entry's word, since the setup does not say. A false claim shows in the deals.
func goesByDeal(first *pb.Entry) bool { return slices.Contains(first.GetNeeds(), dealStreams) }

// isPlugins takes the entry's word for a game that is not built in.
func isPlugins(first *pb.Entry) bool {
	_, isBuiltIn := tableRules[first.GetSetup().GetRuleset()]
	return !isBuiltIn && slices.Contains(first.GetNeeds(), plugins)
}

// hasWithdrawals takes the entry's word, since only a plug-in's rules say whether it can go on without a seat.
func hasWithdrawals(first *pb.Entry) bool {
	return isPlugins(first) && slices.Contains(first.GetNeeds(), withdrawals)
}

func verifyNeeds(entries []*pb.Entry) *Finding {
	firstTableAction := slices.IndexFunc(entries, isTableAction)
	firstHostToken := slices.IndexFunc(entries, replacesHostToken)
	for position, entry := range entries {
		var due []string
		switch position {
		case 0:
			due = featuresOf(entry)
		case firstHostToken:
			due = []string{hostToken}
		}
		if position > 0 && position == firstTableAction {
			due = append(due, tableActions)
		}
		if !slices.Equal(entry.GetNeeds(), due) {
			return fault(entry, malformedEntry, "the features that the entry names must be %q", due)
		}
	}
	return nil
}

// featuresOf is in ascending order.
func featuresOf(first *pb.Entry) (names []string) {
	setup := first.GetSetup()
	if len(setup.GetBots()) > 0 {
		names = append(names, withBots)
	}
	if setup.GetClock() != nil {
		names = append(names, withClock)
	}
	if goesByDeal(first) || setup.GetPlayersSign() || isInRound(setup) {
		names = append(names, dealStreams)
	}
	if setup.GetEvent() != "" {
		names = append(names, inEvent)
	}
	if setup.GetHints() != pb.Hints_HINTS_UNSPECIFIED || setup.GetPlayersSign() {
		names = append(names, withHints)
	}
	if setup.GetPlayersSign() {
		names = append(names, playersSign)
	}
	if isPlugins(first) {
		names = append(names, plugins)
	}
	if isInRound(setup) {
		names = append(names, sameDeals)
	}
	if hasSeveralPlays(setup) {
		names = append(names, severalPlays)
	}
	if setup.GetStartPaused() {
		names = append(names, startPaused)
	}
	if hasWithdrawals(first) {
		names = append(names, withdrawals)
	}
	return names
}
