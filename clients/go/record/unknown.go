package record

import (
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// tableRules are those whose deals and draws this package can make. A later one might change them.
var tableRules = map[string][]string{
	"pepper":  {"target_score", "min_bid", "auction", "stick_the_dealer", "hand_limit"},
	"ginny-o": {"board", "extensions_rescore", "idle_round_limit", severalPlays},
}

// knownTable returns the game's table, or names the first thing in the entries that this package cannot judge.
func knownTable(entries []*pb.Entry) (table, error) {
	setup := entries[0].GetSetup()
	for position, entry := range entries {
		for _, feature := range entry.GetNeeds() {
			if !slices.Contains(features, feature) {
				return nil, fmt.Errorf("entry %d needs the unknown feature %.32q", position, feature)
			}
		}
	}
	table, err := newTable(setup)
	if err != nil {
		if slices.Contains(entries[0].GetNeeds(), plugins) {
			return nil, fmt.Errorf("%.32q is a plug-in's game: use `tablewright audit` with that plug-in", setup.GetRuleset())
		}
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(setup.GetTableRules())) {
		if !slices.Contains(tableRules[setup.GetRuleset()], name) {
			return nil, fmt.Errorf("the table rule %.32q is unknown", name)
		}
	}
	for position, entry := range entries {
		if err := protorange.Range(entry.ProtoReflect(), refuseUnknown); err != nil {
			return nil, fmt.Errorf("entry %d has %w", position, err)
		}
	}
	return table, nil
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
