package report

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tablewright/tablewright/clients/go/internal/signed"
	"github.com/tablewright/tablewright/clients/go/record"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// How far a key's cut has come.
const (
	noCut       = "none"
	cutPromised = "promised"
	cutRecorded = "recorded"
	cutInDeals  = "in_deals"
)

// signing is who signed what, in a game where players sign.
type signing struct {
	Hints       string         `json:"hints"`
	Closed      bool           `json:"closed"`
	Dealt       bool           `json:"dealt"`
	Seats       []*signingSeat `json:"seats"`
	Invitations []*invitation  `json:"invitations"`
}

type signingSeat struct {
	Bot   bool `json:"bot"`
	Named bool `json:"named"`
	// Key is the seat's own: the one that is named, else the one that held it when the roster closed,
	// else the first to sit there later.
	Key       *seatKey   `json:"key"`
	OtherKeys []*seatKey `json:"other_keys"`

	// keys are all that are named for it or have sat there, and sitter is the one that sits there now.
	keys    []*seatKey
	sitter  *seatKey
	untaken *invitation
}

// seatKey is one key in one seat.
type seatKey struct {
	Fingerprint string `json:"fingerprint"`
	PublicKey   []byte `json:"public_key"`
	SatAt       *int32 `json:"sat_at"`
	Moves       int    `json:"moves"`
	FirstMoveAt *int32 `json:"first_move_at"`
	Cut         string `json:"cut"`
}

// invitation is one that the host has made in place of a seat's token.
type invitation struct {
	Position int32   `json:"position"`
	Seat     int32   `json:"seat"`
	TakenAt  *int32  `json:"taken_at"`
	TakenBy  *string `json:"taken_by"`
}

// newSigning is nil unless players sign.
func newSigning(verdict *record.Verdict) *signing {
	if len(verdict.Entries) == 0 || !verdict.Entries[0].GetSetup().GetPlayersSign() {
		return nil
	}
	setup := verdict.Entries[0].GetSetup()
	hints := wordOf(cmp.Or(setup.GetHints(), pb.Hints_HINTS_NONE), "HINTS_")
	s := &signing{Hints: hints, Dealt: verdict.DealtAt > 0, Invitations: []*invitation{}}
	for range setup.GetPlayers() {
		s.Seats = append(s.Seats, &signingSeat{})
	}
	for _, bot := range setup.GetBots() {
		s.Seats[bot.GetSeat()].Bot = true
	}
	for number, key := range setup.GetPlayerKeys() {
		if seat := s.Seats[number]; len(key) > 0 {
			seat.Named, seat.Key = true, seat.add(key)
		}
	}
	revealed := cutRecorded
	if s.Dealt && verdict.DealsChecked {
		revealed = cutInDeals
	}
	for _, entry := range verdict.Entries[1:] {
		if entry.Seat != nil {
			s.note(entry, revealed)
		}
		if s.Closed = s.Closed || entry.GetPosition() == verdict.ClosedAt; s.Closed {
			s.settleOwnKeys()
		}
	}
	s.settleOwnKeys()
	for _, seat := range s.Seats {
		seat.OtherKeys = seat.keysBut(seat.Key)
	}
	return s
}

func (s *signing) note(entry *pb.Entry, revealed string) {
	seat, position := s.Seats[entry.GetSeat()], new(entry.GetPosition())
	switch action := entry.GetAction().GetTable(); {
	case action.GetSit() != nil:
		seat.sitter = seat.add(action.GetSit().GetPublicKey())
		if seat.sitter.SatAt = cmp.Or(seat.sitter.SatAt, position); !s.Closed && len(action.GetSit().GetCutHash()) > 0 {
			seat.sitter.Cut = cutPromised
		}
		if seat.untaken != nil {
			seat.untaken.TakenAt, seat.untaken.TakenBy = position, &seat.sitter.Fingerprint
			seat.untaken = nil
		}
	case action.GetCut() != nil:
		seat.sitter.Cut = revealed
	case action.GetTokenReplaced() != nil && !seat.Named:
		if seat.sitter != nil && seat.sitter.Cut == cutPromised {
			seat.sitter.Cut = noCut
		}
		seat.sitter, seat.untaken = nil, &invitation{Position: *position, Seat: entry.GetSeat()}
		s.Invitations = append(s.Invitations, seat.untaken)
	case isMove(entry) && entry.GetSigned() != nil:
		seat.sitter.Moves++
		seat.sitter.FirstMoveAt = cmp.Or(seat.sitter.FirstMoveAt, position)
	}
}

func (s *signing) settleOwnKeys() {
	for _, seat := range s.Seats {
		seat.Key = cmp.Or(seat.Key, seat.sitter)
	}
}

// find is nil if the key has no place in the seat.
func (s *signingSeat) find(publicKey []byte) *seatKey {
	if i := slices.IndexFunc(s.keys, func(key *seatKey) bool { return bytes.Equal(key.PublicKey, publicKey) }); i >= 0 {
		return s.keys[i]
	}
	return nil
}

func (s *signingSeat) add(publicKey []byte) *seatKey {
	if s.find(publicKey) == nil {
		s.keys = append(s.keys, &seatKey{Fingerprint: signed.Fingerprint(publicKey), PublicKey: publicKey, Cut: noCut})
	}
	return s.find(publicKey)
}

func (s *signingSeat) keysBut(one *seatKey) []*seatKey {
	return slices.DeleteFunc(append([]*seatKey{}, s.keys...), func(key *seatKey) bool { return key == one })
}
