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
	hostToken    = "host_token"
	plugins      = "plugins"
	severalPlays = "several_plays" // Also the name of its table rule.
	startPaused  = "start_paused"
	tableActions = "table_actions"
)

var features = []string{withBots, withClock, dealStreams, hostToken, plugins, severalPlays, startPaused, tableActions}

func hasSeveralPlays(setup *pb.Setup) bool { return setup.GetTableRules()[severalPlays] == "true" }

// goesByDeal takes the entry's word, since the setup does not say. A false claim shows in the deals.
func goesByDeal(first *pb.Entry) bool { return slices.Contains(first.GetNeeds(), dealStreams) }

// verifyNeeds is for a game that this package knows, which is never a plug-in's.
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
			return fault(entry, MalformedEntry, "the features that the entry names must be %q", due)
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
	if goesByDeal(first) {
		names = append(names, dealStreams)
	}
	if hasSeveralPlays(setup) {
		names = append(names, severalPlays)
	}
	if setup.GetStartPaused() {
		names = append(names, startPaused)
	}
	return names
}
