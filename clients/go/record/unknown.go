package record

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// mostPlayers is for a plug-in's game.
const mostPlayers = 16

// tableRules are those whose deals and draws this package can make. A later one might change them.
var tableRules = map[string][]string{
	"pepper":  {"target_score", "min_bid", "auction", "stick_the_dealer", "hand_limit"},
	"ginny-o": {"board", "extensions_rescore", "idle_round_limit", severalPlays},
}

// Unknown is the first thing in a record that this package cannot judge.
type Unknown struct {
	// Position is that of the entry that holds it.
	Position int32
	// Reason is as docs/findings.md names it, such as "UNKNOWN_FEATURE".
	Reason string
	// Message says more. Its wording may change between releases.
	Message string
}

func unknown(entry *pb.Entry, reason, format string, values ...any) *Unknown {
	return &Unknown{entry.GetPosition(), reason, fmt.Sprintf(format, values...)}
}

// knownPart returns the game's table, the entries that can be checked, and the first thing that is unknown.
// A plug-in's game has no table, and all but its deals can be checked.
func knownPart(entries []*pb.Entry) (table, []*pb.Entry, *Unknown) {
	if len(entries) == 0 {
		return nil, nil, nil
	}
	first := entries[0]
	table := newTable(first.GetSetup())
	for position, entry := range entries {
		if found := cmp.Or(unknownFeature(entry), unknownSetup(entry, table), unknownField(entry)); found != nil {
			return table, entries[:position], found
		}
	}
	if isPlugins(first) {
		return nil, entries, unknown(first, "UNKNOWN_RULESET",
			"%.32q is a plug-in's game, whose deals only `tablewright audit` with that plug-in can redo", first.GetSetup().GetRuleset())
	}
	return table, entries, nil
}

func unknownFeature(entry *pb.Entry) *Unknown {
	for _, feature := range entry.GetNeeds() {
		if !slices.Contains(features, feature) {
			return unknown(entry, "UNKNOWN_FEATURE", "entry %d needs the unknown feature %.32q", entry.GetPosition(), feature)
		}
	}
	return nil
}

func unknownSetup(entry *pb.Entry, table table) *Unknown {
	setup := entry.GetSetup()
	if entry.GetPosition() > 0 || setup == nil || isPlugins(entry) && isSeat(int32(len(setup.GetPlayers())-1), mostPlayers) {
		return nil
	}
	if table == nil {
		return unknown(entry, "UNKNOWN_RULESET",
			"version %d of %.32q for %d players is unknown", setup.GetRulesVersion(), setup.GetRuleset(), len(setup.GetPlayers()))
	}
	for _, name := range slices.Sorted(maps.Keys(setup.GetTableRules())) {
		if !slices.Contains(tableRules[setup.GetRuleset()], name) {
			return unknown(entry, "UNKNOWN_TABLE_RULE", "the table rule %.32q is unknown", name)
		}
	}
	return nil
}

func unknownField(entry *pb.Entry) *Unknown {
	err := protorange.Range(entry.ProtoReflect(), refuseUnknown)
	if err == nil {
		return nil
	}
	reason := "UNKNOWN_FIELD"
	if _, isKnown := pb.Sender_name[int32(entry.GetSender())]; !isKnown {
		reason = "UNKNOWN_SENDER"
	}
	return unknown(entry, reason, "entry %d has %v", entry.GetPosition(), err)
}

func refuseUnknown(visited protopath.Values) error {
	here := visited.Index(-1)
	if here.Step.Kind() == protopath.UnknownAccessStep {
		return fmt.Errorf("an unknown field in %s", visited.Index(-2).Value.Message().Descriptor().Name())
	}
	number, isEnum := here.Value.Interface().(protoreflect.EnumNumber)
	if !isEnum {
		return nil
	}
	field := here.Step.FieldDescriptor()
	if here.Step.Kind() == protopath.ListIndexStep {
		field = visited.Index(-2).Step.FieldDescriptor()
	}
	if field.Enum().Values().ByNumber(number) == nil {
		return fmt.Errorf("the unknown value %d in %s", number, field.Name())
	}
	return nil
}
