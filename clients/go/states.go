package tablewright

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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
	compact, err := protojson.Marshal(g.Update().GetState())
	if err == nil {
		err = json.Indent(&text, compact, "", "  ")
	}
	if err != nil {
		return "", fmt.Errorf("tablewright: cannot write the state: %w", err)
	}
	return escapeToASCII(text.String()) + "\n", nil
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
