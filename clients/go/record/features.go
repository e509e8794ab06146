package record

import (
	"fmt"
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The features that an entry may need. The second is also the name of its table rule.
const (
	plugins      = "plugins"
	severalPlays = "several_plays"
)

var features = []string{plugins, severalPlays}

func hasSeveralPlays(setup *pb.Setup) bool { return setup.GetTableRules()[severalPlays] == "true" }

// verifyNeeds is for a game that this package knows, which is never a plug-in's.
func verifyNeeds(entries []*pb.Entry) error {
	for position, entry := range entries {
		var due []string
		if position == 0 && hasSeveralPlays(entry.GetSetup()) {
			due = []string{severalPlays}
		}
		if !slices.Equal(entry.GetNeeds(), due) {
			return finding(position, MalformedEntry, fmt.Sprintf("the features that the entry names must be %q", due))
		}
	}
	return nil
}
