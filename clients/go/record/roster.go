package record

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"slices"

	"github.com/tablewright/tablewright/clients/go/internal/signed"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// roster is what "Following the roster" in docs/records.md says to keep. It is nil where players do not sign.
type roster struct {
	gameID     string
	commitment []byte
	inRound    bool
	places     []*place
	movedAt    int32
	// closedAt and dealtAt are the positions that set `closed` and `dealt`, or 0 until they come.
	closedAt, dealtAt int32
}

type place struct {
	namedKey, key, cutHash, cut []byte
	signedAt                    int32
}

func (p *place) GetPublicKey() []byte { return p.key }
func (p *place) GetCutHash() []byte   { return p.cutHash }
func (p *place) hasKey() bool         { return p.key != nil }
func (p *place) owesCut() bool        { return p.cutHash != nil && p.cut == nil }

func newRoster(creation *pb.Entry, seats []seat) (*roster, *Finding) {
	setup := creation.GetSetup()
	switch named := len(setup.GetPlayerKeys()); {
	case !setup.GetPlayersSign() && named > 0:
		return nil, fault(creation, noSigning, "the setup names players' keys, but players do not sign")
	case !setup.GetPlayersSign():
		return nil, nil
	case len(setup.GetBots()) == len(seats):
		return nil, fault(creation, badBot, "players sign, but every seat is a bot's")
	case named != 0 && named != len(seats):
		return nil, fault(creation, badPlayerKey, "the setup names %d players' keys for %d seats", named, len(seats))
	}
	r := &roster{gameID: creation.GetGameId(), commitment: creation.GetCommitment(), inRound: isInRound(setup)}
	for range seats {
		r.places = append(r.places, &place{})
	}
	for number, key := range setup.GetPlayerKeys() {
		if len(key) == 0 {
			continue
		}
		if len(key) != ed25519.PublicKeySize || seats[number].isBot {
			return nil, fault(creation, badPlayerKey, "the key named for seat %d is not 32 bytes, or the seat is a bot's", number)
		}
		r.places[number].namedKey = key
	}
	return r, nil
}

func (r *roster) isClosed() bool { return r.closedAt > 0 }

func (r *roster) awaitsDeal() bool { return r != nil && r.dealtAt == 0 }

// holdsFirstDeal is true of entry 0 or, where players sign, of the last cut. In a round, the closing stands in for that.
func (r *roster) holdsFirstDeal(position int) bool {
	if r == nil {
		return position == 0
	}
	return position > 0 && position == int(r.dealtAt)
}

// checkSignature comes before all else that is asked of an action, so that no player is blamed for a forgery.
// A signature with no seat or position to be checked against is left for the later checks to refuse.
func (r *roster) checkSignature(entry *pb.Entry, digestAt func(position int32) []byte) *Finding {
	word, seat := entry.GetSigned(), entry.GetSeat()
	if r == nil || word == nil || entry.GetSender() != bySeat || entry.Seat == nil || !isSeat(seat, len(r.places)) ||
		word.GetAnswers() < 0 || word.GetAnswers() >= entry.GetPosition() {
		return nil
	}
	at := signed.Place{GameID: r.gameID, Commitment: r.commitment, Seat: seat, Answers: word.GetAnswers(), Digest: digestAt(word.GetAnswers())}
	key, message := r.places[seat].key, at.Action(word.GetSpelling())
	switch action := entry.GetAction().GetTable(); deedOf(entry) {
	case sit:
		key = action.GetSit().GetPublicKey()
		message = at.Sitting(key, action.GetSit().GetCutHash())
	case cut:
		message = at.Cutting(action.GetCut().GetCut(), signed.Roster(r.places))
	}
	switch {
	case !signed.Verifies(key, message, word.GetSignature()):
		return fault(entry, wrongSignature, "the key of seat %d has not signed this, in this game, at position %d", seat, word.GetAnswers())
	case !spells(word.GetSpelling(), entry):
		return fault(entry, alteredAction, "the action is not the one that seat %d has signed", seat)
	}
	return nil
}

// admit checks that the sender may speak for the entry's seat.
func (r *roster) admit(entry *pb.Entry) *Finding {
	if r == nil {
		if kind := deedOf(entry); entry.GetSigned() != nil || kind == sit || kind == cut {
			return fault(entry, noSigning, "players do not sit down or sign at this table")
		}
		return nil
	}
	seat, isMove := entry.GetSeat(), !isTableAction(entry)
	place, kind := r.places[seat], deedOf(entry)
	if kind == sit {
		if found := r.checkFree(entry); found != nil {
			return found
		}
	}
	switch sender := entry.GetSender(); {
	case sender == byHost && (kind == gameMove || kind == resign):
		return fault(entry, wrongSender, "the host moves for seat %d, at a table where players sign", seat)
	case sender == byHost && (kind == leave || kind == comeBack) && place.key != nil:
		return fault(entry, wrongSender, "the host sends `%s` for seat %d, in which a key sits", kind, seat)
	case sender == bySeat && entry.GetSigned() == nil:
		return fault(entry, unsignedAction, "the action of seat %d has no signature", seat)
	case sender == bySeat:
		oldest := place.signedAt
		if isMove {
			oldest = max(oldest, r.movedAt)
		} else if kind == cut && r.awaitsDeal() {
			oldest = r.movedAt
		}
		if answers := entry.GetSigned().GetAnswers(); answers < oldest || answers >= entry.GetPosition() {
			return fault(entry, staleSignature, "the signature answers position %d, and must answer one from %d to %d", answers, oldest, entry.GetPosition()-1)
		}
		place.signedAt = entry.GetPosition()
	}
	if isMove {
		r.movedAt = entry.GetPosition()
	}
	return nil
}

// checkFree checks that a sitting's seat is open to its key.
func (r *roster) checkFree(entry *pb.Entry) *Finding {
	seat, key := entry.GetSeat(), entry.GetAction().GetTable().GetSit().GetPublicKey()
	switch place := r.places[seat]; {
	case place.namedKey != nil && !bytes.Equal(place.namedKey, key):
		return fault(entry, wrongPlayerKey, "key %s sits in seat %d, which is kept for key %s", keyID(key), seat, keyID(place.namedKey))
	case place.key != nil && !bytes.Equal(place.key, key):
		return fault(entry, seatTaken, "key %s sits in seat %d, which key %s has taken", keyID(key), seat, keyID(place.key))
	}
	return nil
}

func (r *roster) sit(entry *pb.Entry) *Finding {
	seat, sitting := entry.GetSeat(), entry.GetAction().GetTable().GetSit()
	place, key := r.places[seat], sitting.GetPublicKey()
	switch {
	case r.inRound && len(sitting.GetCutHash()) > 0:
		return fault(entry, malformedSitting, "seat %d promises a cut in a round, where nobody cuts", seat)
	case len(key) != ed25519.PublicKeySize || !r.inRound && len(sitting.GetCutHash()) != sha256.Size:
		return fault(entry, malformedSitting, "a key and a cut's hash must have 32 bytes each")
	case place.key != nil && r.isClosed():
		return fault(entry, rosterClosed, "seat %d sits down again after the roster has closed", seat)
	}
	if place.key = key; !r.isClosed() && !r.inRound {
		place.cutHash = sitting.GetCutHash()
	}
	return nil
}

func (r *roster) takeCut(entry *pb.Entry) *Finding {
	seat, revealed := entry.GetSeat(), entry.GetAction().GetTable().GetCut().GetCut()
	switch place := r.places[seat]; {
	case !r.isClosed():
		return fault(entry, awaitingPlayers, "seat %d cuts while a seat is empty", seat)
	case !r.awaitsDeal() || !place.owesCut():
		return fault(entry, noEffect, "no cut is due from seat %d", seat)
	case len(revealed) != signed.CutSize || !bytes.Equal(signed.CutHash(revealed), place.cutHash):
		return fault(entry, cutMismatch, "the cut is not the one that seat %d has promised", seat)
	}
	if r.places[seat].cut = revealed; !slices.ContainsFunc(r.places, (*place).owesCut) {
		r.dealtAt, r.movedAt = entry.GetPosition(), entry.GetPosition()
	}
	return nil
}

// inviteAgain takes the replacement of a token. A named key keeps its seat.
func (r *roster) inviteAgain(entry *pb.Entry) *Finding {
	if r == nil || entry.Seat == nil || r.places[entry.GetSeat()].namedKey != nil {
		return nil
	}
	place := r.places[entry.GetSeat()]
	if r.isClosed() && r.awaitsDeal() && place.cutHash != nil {
		return fault(entry, rosterClosed, "seat %d loses its key between the roster's closing and the deal", entry.GetSeat())
	}
	place.key, place.cutHash = nil, nil
	return nil
}

func (r *roster) closeIfFull(entry *pb.Entry, botHolds func(seat int32) bool) *Finding {
	if r == nil || r.isClosed() {
		return nil
	}
	for seat, place := range r.places {
		if place.key == nil && !botHolds(int32(seat)) {
			return nil
		}
	}
	if !slices.ContainsFunc(r.places, (*place).hasKey) {
		return fault(entry, awaitingPlayers, "the bot holds every seat, and no player has sat down")
	}
	if r.closedAt, r.movedAt = entry.GetPosition(), entry.GetPosition(); r.inRound {
		r.dealtAt = r.closedAt
	}
	return nil
}

// seed is what the deals come from.
func (r *roster) seed(secret []byte) []byte {
	if r == nil || r.inRound {
		return secret
	}
	parts := [][]byte{[]byte("tablewright/v1/shuffle" + r.gameID), {byte(len(secret))}, secret}
	for seat, place := range r.places {
		if place.cut != nil {
			parts = append(parts, []byte{byte(seat)}, place.cut)
		}
	}
	return hash(parts...)
}
