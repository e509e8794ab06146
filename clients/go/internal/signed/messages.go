// Package signed lays out what a player signs, and the file of a player's key, as docs/records.md
// specifies them. The client makes these signatures, and package record checks them.
package signed

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// CutSize is the number of bytes in a cut.
const CutSize = 32

// Place ties a signature to one seat, at one position of one game.
type Place struct {
	GameID string
	// Commitment is that of entry 0.
	Commitment []byte
	Seat       int32
	// Answers and Digest are the position and the digest of the receipt that the player held.
	Answers int32
	Digest  []byte
}

// Sitting is the message with which a key takes the seat, and promises a cut.
func (p Place) Sitting(publicKey, cutHash []byte) []byte {
	return p.message("tablewright/v1/sitting", publicKey, cutHash)
}

// Cutting is the message that reveals a cut, under the bytes that [Roster] gives.
func (p Place) Cutting(cut, roster []byte) []byte {
	return p.message("tablewright/v1/cutting", cut, roster)
}

// Action is the message for any other action. The spelling is the encoded Action that the player sent.
func (p Place) Action(spelling []byte) []byte {
	return p.message("tablewright/v1/action", spelling)
}

func (p Place) message(label string, body ...[]byte) []byte {
	answers := binary.BigEndian.AppendUint32(nil, uint32(p.Answers))
	return slices.Concat([]byte(label+p.GameID), p.Commitment, []byte{byte(p.Seat)}, answers, p.Digest, slices.Concat(body...))
}

// Claim is the message that earns a seat's real token, for the token sent with it.
func Claim(gameID, token string) []byte { return []byte("tablewright/v1/claim" + gameID + token) }

// CutHash is what a sitting promises.
func CutHash(cut []byte) []byte {
	hash := sha256.Sum256(append([]byte("tablewright/v1/cut-hash"), cut...))
	return hash[:]
}

// Promise is one seat's part of a roster, such as a *tablewrightv1.Roster_Place.
type Promise interface {
	GetPublicKey() []byte
	// GetCutHash is empty if the seat has promised no cut.
	GetCutHash() []byte
}

// Roster gives the bytes of a roster, from its places in the order of the seats.
func Roster[P Promise](places []P) []byte {
	roster := []byte{byte(len(places))}
	for _, place := range places {
		if len(place.GetCutHash()) == 0 {
			roster = append(roster, 0)
		} else {
			roster = slices.Concat(roster, []byte{1}, place.GetPublicKey(), place.GetCutHash())
		}
	}
	return roster
}
