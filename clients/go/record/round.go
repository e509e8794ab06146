package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const largestRound = 256

// isInRound is true of a game that shares its seed with others. Nobody cuts there.
func isInRound(setup *pb.Setup) bool { return len(setup.GetRound()) > 0 }

// checkRound checks the form of the list. Whether the other games have this seed, only their records can show.
func checkRound(creation *pb.Entry) *Finding {
	ids := creation.GetSetup().GetRound()
	switch {
	case len(ids) == 0:
	case len(ids) < 2 || len(ids) > largestRound:
		return fault(creation, badRound, "a round has from 2 to %d games, and this one lists %d", largestRound, len(ids))
	case slices.ContainsFunc(ids, func(id string) bool { return !gameID.MatchString(id) }):
		return fault(creation, badRound, "the round lists something that is no game's id")
	case len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids):
		return fault(creation, badRound, "the round lists a game twice")
	case !slices.Contains(ids, creation.GetGameId()):
		return fault(creation, badRound, "the round does not list this game")
	}
	return nil
}
