package tablewright

import (
	"fmt"
	"log/slog"
)

// Tokens are the secrets that say who a caller is in one refereed game. Hand each only to its owner.
// Packages fmt and log/slog do not show them; encoding/json does, so that you can store them.
type Tokens struct {
	// Seats has one for each seat, which acts for it and sees what it may know. A bot's is empty.
	// Where players sign, each is only an invitation, for [Client.Sit].
	Seats []string `json:"seats"`
	// Spectator sees what is public.
	Spectator string `json:"spectator"`
	// Host acts for any seat, aborts, and sees any seat's view on request. Where players sign, it
	// moves for nobody and sees only what is public.
	Host string `json:"host"`
}

// String gives the number of seats, and no token.
func (t Tokens) String() string { return fmt.Sprintf("tokens for %d seats", len(t.Seats)) }

// Format prints [Tokens.String] for every verb.
func (t Tokens) Format(out fmt.State, _ rune) { fmt.Fprint(out, t.String()) }

// LogValue logs [Tokens.String].
func (t Tokens) LogValue() slog.Value { return slog.StringValue(t.String()) }
