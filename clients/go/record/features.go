package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The features that an entry may need.
const (
	withBots     = "bots"
	withClock    = "clock"
	plugins      = "plugins"
	severalPlays = "several_plays" // Also the name of its table rule.
	tableActions = "table_actions"
)

var features = []string{withBots, withClock, plugins, severalPlays, tableActions}

func hasSeveralPlays(setup *pb.Setup) bool { return setup.GetTableRules()[severalPlays] == "true" }

// verifyNeeds is for a game that this package knows, which is never a plug-in's.
func verifyNeeds(entries []*pb.Entry) *Finding {
	firstTableAction := slices.IndexFunc(entries, isTableAction)
	for position, entry := range entries {
		var due []string
		switch position {
		case 0:
			due = featuresOf(entry.GetSetup())
		case firstTableAction:
			due = []string{tableActions}
		}
		if !slices.Equal(entry.GetNeeds(), due) {
			return fault(entry, MalformedEntry, "the features that the entry names must be %q", due)
		}
	}
	return nil
}

// featuresOf is in ascending order.
func featuresOf(setup *pb.Setup) (names []string) {
	if len(setup.GetBots()) > 0 {
		names = append(names, withBots)
	}
	if setup.GetClock() != nil {
		names = append(names, withClock)
	}
	if hasSeveralPlays(setup) {
		names = append(names, severalPlays)
	}
	return names
}
