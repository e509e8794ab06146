package report

import (
	"fmt"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/tablewright/tablewright/clients/go/internal/signed"
)

// playerKey is one that a person has brought. Any seat in its name is held to it, even if it never sat there.
type playerKey struct {
	publicKey string
	name      string
}

func (k playerKey) fingerprint() string { return signed.Fingerprint([]byte(k.publicKey)) }

func (k playerKey) isFor(player string) bool {
	return k.name != "" && asTyped(k.name) == asTyped(player)
}

const (
	apostrophes = "’‘‛ʼʻʹʾʿ′‵`´＇ꞌ׳՚"
	unseen      = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u00ad\u200b\u2060\ufeff"
)

// asTyped is the same for names that differ only in letter case, spacing, apostrophes, the dot of an i,
// or how accents are composed.
func asTyped(name string) string {
	plain := strings.Map(func(each rune) rune {
		switch {
		case strings.ContainsRune(apostrophes, each):
			return '\''
		case strings.ContainsRune(unseen, each):
			return -1
		case each == 'ı':
			return 'i'
		}
		return each
	}, norm.NFC.String(cases.Fold().String(norm.NFD.String(name))))
	return strings.Join(strings.Fields(strings.ReplaceAll(plain, "i\u0307", "i")), " ")
}

// keyCheck is one seat that is in a player's name, or that the player's key held or was named for.
type keyCheck struct {
	Fingerprint     string  `json:"fingerprint"`
	Name            *string `json:"name"`
	Seat            int     `json:"seat"`
	Sat             bool    `json:"sat"`
	Moves           int     `json:"moves"`
	OtherKeysMoves  int     `json:"other_keys_moves"`
	Cut             string  `json:"cut"`
	SignedEveryMove bool    `json:"signed_every_move"`

	given     playerKey
	otherKeys []*seatKey
}

func (g *Game) checkKeys(keys []playerKey) {
	for _, given := range keys {
		for number, player := range g.Players {
			seat := &signingSeat{}
			if g.Signing != nil {
				seat = g.Signing.Seats[number]
			}
			if held := seat.find([]byte(given.publicKey)); held != nil || given.isFor(player) {
				g.checkSeat(given, number, held, seat.keysBut(held))
			}
		}
	}
}

// checkSeat looks only at sound entries, so what it finds comes before any other finding.
func (g *Game) checkSeat(given playerKey, seat int, held *seatKey, others []*seatKey) {
	check := &keyCheck{Fingerprint: given.fingerprint(), Name: unlessZero(given.name), Seat: seat, Cut: noCut, given: given, otherKeys: others}
	if held != nil {
		check.Sat, check.Moves, check.Cut = held.SatAt != nil, held.Moves, held.Cut
	}
	for _, other := range others {
		check.OtherKeysMoves += other.Moves
		if at := other.FirstMoveAt; at != nil && (len(g.Findings) == 0 || g.Findings[0].Reason == "BAD_PROOF" || *at < g.Findings[0].Position) {
			message := fmt.Sprintf("This move for seat %d is signed by the key %s, and not by %s.", seat, other.Fingerprint, check.Fingerprint)
			g.Findings, g.CannotJudge = []*finding{{"OTHER_PLAYER_KEY", *at, message}}, nil
		}
	}
	check.SignedEveryMove = check.Sat && check.OtherKeysMoves+g.BotMoves[seat]+g.Timeouts[seat] == 0 && !g.isToldInPart()
	g.PlayerKeys = append(g.PlayerKeys, check)
}
