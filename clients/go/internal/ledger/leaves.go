package ledger

import (
	"encoding/base64"
	"regexp"
	"strings"
)

const longestName = 64

var (
	eventPattern = regexp.MustCompile(`^(?:[\w.-]{1,64}/)?([\w.-]+(?: [\w.-]+)*)$`)
	startPattern = regexp.MustCompile(`^start ([0-9a-f]{32}) ` + hashPattern + `(?: (.+))?$`)
)

// IsEvent reports whether the text is an event as a setup has it: a name, or an owner, a slash and a name.
func IsEvent(text string) bool {
	found := eventPattern.FindStringSubmatch(text)
	return found != nil && len(found[1]) <= longestName
}

// Leaf is the text of a game's leaf, of a kind such as "start" or "end". The event may be empty.
func Leaf(kind, gameID string, entryHash []byte, event string) string {
	return strings.TrimSuffix(kind+" "+gameID+" "+base64.StdEncoding.EncodeToString(entryHash)+" "+event, " ")
}

// IsStart reports whether the leaf is the start of this game in this event, with any hash.
func IsStart(leaf, gameID, event string) bool {
	found := startPattern.FindStringSubmatch(leaf)
	return found != nil && found[1] == gameID && found[2] == event && (event == "" || IsEvent(event))
}
