package tablewright

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// StateText is the handle's state in protobuf's JSON form, for [ParseState] or any other client.
// It holds no token. An open game's shows every card.
func (g *Game) StateText() (string, error) {
	// Package protojson varies its spacing on purpose, so package json lays the text out.
	var text bytes.Buffer
	compact, err := marshalState(g.Update().GetState())
	if err == nil {
		err = json.Indent(&text, compact, "", "  ")
	}
	if err != nil {
		return "", fmt.Errorf("tablewright: cannot write the state: %w", err)
	}
	return escapeToASCII(text.String()) + "\n", nil
}

// marshalState puts an open state's fields in the order of their numbers, as the other clients do.
// Package protojson goes by their declarations, in which by_deal comes before outcome.
func marshalState(state *pb.State) ([]byte, error) {
	declared, err := protojson.Marshal(state)
	if err != nil || state.GetOpen() == nil {
		return declared, err
	}
	var parts struct{ Open map[string]json.RawMessage }
	if err := json.Unmarshal(declared, &parts); err != nil {
		return nil, err
	}
	fields := state.GetOpen().ProtoReflect().Descriptor().Fields()
	byNumber := func(a, b string) int { return int(fields.ByJSONName(a).Number() - fields.ByJSONName(b).Number()) }
	var members []string
	for _, name := range slices.SortedFunc(maps.Keys(parts.Open), byNumber) {
		members = append(members, fmt.Sprintf("%q:%s", name, parts.Open[name]))
	}
	return fmt.Appendf(nil, `{"open":{%s}}`, strings.Join(members, ",")), nil
}

// ParseState reads the [Game.StateText] of any client, for [Client.ResumeGame].
func ParseState(text string) (*pb.State, error) {
	state := &pb.State{}
	if err := protojson.Unmarshal([]byte(text), state); err != nil {
		return nil, fmt.Errorf("tablewright: the text is not a state: %w", err)
	}
	if len(state.GetSealed()) == 0 && state.GetOpen() == nil {
		return nil, errors.New(`tablewright: the text is not a state: it has neither "open" nor "sealed"`)
	}
	return state, nil
}

func escapeToASCII(text string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit <= '~' {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}
