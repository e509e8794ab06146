package record

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// findUnknown names the first thing in the entries that only a later release could judge.
func findUnknown(entries []*pb.Entry) error {
	if _, err := newTable(entries[0].GetSetup()); err != nil {
		return err
	}
	for position, entry := range entries {
		if err := protorange.Range(entry.ProtoReflect(), refuseUnknown); err != nil {
			return fmt.Errorf("entry %d has %w", position, err)
		}
	}
	return nil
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
