package tablewright

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"fmt"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	"github.com/tablewright/tablewright/clients/go/internal/ledger"
	"github.com/tablewright/tablewright/clients/go/internal/signed"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// signer is one key's part in one game: it signs, keeps each receipt that it has signed, and reveals
// its cut under one roster only. It makes no call. docs/records.md specifies it.
type signer struct {
	key        *PlayerKey
	gameID     string
	seat       int32
	commitment []byte
	cut        []byte // Nil in a round, where nobody cuts.
	cutHash    []byte

	mu       sync.Mutex
	receipts []*pb.Receipt
	// The only update that the cut answers, whose receipt proves that its roster had closed. Nil
	// until one has asked for the cut.
	closing *pb.Update
	// The first position seen with a deal.
	dealtAt              int32
	hasSeenDeal, isCutIn bool
	// The signed head that covers the game's start, in an event. It is fixed before there is a handle.
	ledgerHead string
	// Where the game has ended, if that was the server's excuse for giving no first leaf.
	endedAt *int32
	// In a round, the position from which every roster must show this key in its seat.
	seatedAt *int32
	// Once an update has been refused, nothing more is admitted or signed.
	stopped error
}

func newSigner(key *PlayerKey, gameID string, seat int32, commitment, cut []byte) *signer {
	s := &signer{key: key, gameID: gameID, seat: seat, commitment: commitment, cut: cut}
	if cut != nil {
		s.cutHash = signed.CutHash(cut)
	}
	return s
}

// claim is a request for the seat's token alone.
func claim(key *PlayerKey, gameID, token string) *pb.SitRequest {
	return &pb.SitRequest{GameId: gameID, Token: token, PublicKey: key.PublicKey(), Claim: key.sign(signed.Claim(gameID, token))}
}

func (s *signer) sitting(token string, receipt *pb.Receipt) *pb.SitRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	request := claim(s.key, s.gameID, token)
	request.CutHash, request.Receipt = s.cutHash, receipt
	request.Signature = s.key.sign(s.answer(receipt).Sitting(request.PublicKey, s.cutHash))
	return request
}

// signAction takes the receipt that came with the action's state.
func (s *signer) signAction(action *pb.Action, receipt *pb.Receipt) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	spelling, err := proto.Marshal(action)
	if err != nil || s.stopped != nil {
		return nil, s.stopped // An action that cannot be encoded cannot be sent, and the call says why.
	}
	return s.key.sign(s.answer(receipt).Action(spelling)), nil
}

// cutting returns nil unless the cut is due at an update that [signer.admit] has passed.
func (s *signer) cutting(update *pb.Update) *pb.ApplyRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped != nil || !s.isDue(update) || !s.isRemembered(update) {
		return nil
	}
	cut := &pb.TableAction{Kind: &pb.TableAction_Cut_{Cut: &pb.TableAction_Cut{Cut: s.cut}}}
	return &pb.ApplyRequest{
		State:     s.closing.GetState(),
		Action:    &pb.Action{Kind: &pb.Action_Table{Table: cut}},
		Signature: s.key.sign(s.answer(s.closing.GetReceipt()).Cutting(s.cut, promises(s.closing))),
	}
}

func (s *signer) cutIsIn() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isCutIn = true
}

// admitFirstLeaf checks that the ledger has the game's start in this event, and keeps the head.
func (s *signer) admitFirstLeaf(proof *pb.LedgerProof, event string, keys []*pb.PublicKey) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch leaves, head := proof.GetLeaves(), ledger.ReadHead(proof.GetHead()); {
	case len(leaves) != 1 || !ledger.IsStart(leaves[0].GetText(), s.gameID, event):
		s.stop("The server has not shown that its ledger has this game's start in its event.")
	case head == nil || !head.Includes(leaves[0]):
		s.stop("The server's proof of this game's start does not lead to its ledger's head.")
	case head.SignerAmong(keys) == nil:
		s.stop("None of the server's keys has signed its ledger's head.")
	default:
		s.ledgerHead = proof.GetHead()
	}
	return s.stopped
}

// excuseFirstLeaf is for a game that is over, which needs none for as long as it stays over.
func (s *signer) excuseFirstLeaf(last *pb.Update) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endedAt = new(last.GetPosition())
}

func (s *signer) stop(fault string) {
	s.stopped = refusal(codes.DataLoss, pb.Reason_REASON_LOG_LOST_ENTRIES, fault+" Keep this handle's receipts, as the proof.")
}

// admitSeated takes the first update after the sitting. A round has no cut to check a roster for,
// so all are checked from here on.
func (s *signer) admitSeated(update *pb.Update, setup *pb.Setup) error {
	if s.cut == nil {
		s.mu.Lock()
		s.seatedAt = new(update.GetPosition())
		s.mu.Unlock()
	}
	return s.admit(update, setup)
}

// admit checks an update, and remembers the first roster that asks for the cut.
func (s *signer) admit(update *pb.Update, setup *pb.Setup) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped != nil {
		return s.stopped
	}
	if s.mayUnseat(update) {
		s.seatedAt = nil
	}
	switch fault := s.faultIn(update, setup); {
	case fault != "":
		s.stop(fault)
	case update.GetRoster().GetDealt():
		if !s.hasSeenDeal {
			s.hasSeenDeal, s.dealtAt = true, update.GetPosition()
		}
	case s.closing == nil && s.isDue(update):
		s.closing = proto.Clone(update).(*pb.Update)
	}
	return s.stopped
}

func (s *signer) faultIn(update *pb.Update, setup *pb.Setup) string {
	roster := update.GetRoster()
	// A watch may start from before the roster closed.
	isEarlier := !roster.GetClosed() && update.GetPosition() < s.closing.GetPosition()
	switch {
	case !bytes.Equal(update.GetCommitment(), s.commitment):
		return "The server has changed the commitment that this player signed."
	case s.endedAt != nil && update.GetPosition() >= *s.endedAt && update.GetOutcome() == nil:
		return "The server has gone on with a game that it said was over."
	case !roster.GetDealt() && s.hasSeenDeal && update.GetPosition() >= s.dealtAt:
		return "The server has gone back to before the first deal."
	case s.seatedAt != nil && update.GetPosition() >= *s.seatedAt && update.GetOutcome() == nil:
		return s.faultInPlaces(roster.GetPlaces(), setup)
	case roster.GetDealt():
		return ""
	case s.closing != nil && !isEarlier && !s.isRemembered(update):
		return "The server has changed the roster for which this player revealed its cut."
	case s.isDue(update):
		return s.faultInPlaces(roster.GetPlaces(), setup)
	}
	return ""
}

func (s *signer) faultInPlaces(places []*pb.Roster_Place, setup *pb.Setup) string {
	if len(places) != len(setup.GetPlayers()) {
		return "The server's roster does not have one place for each player."
	}
	if !s.hasPlaceIn(places) || !bytes.Equal(places[s.seat].GetPublicKey(), s.key.PublicKey()) {
		return "The server's roster has another key in this player's seat."
	}
	named := setup.GetPlayerKeys()
	for seat, place := range places {
		switch key, promised := place.GetPublicKey(), place.GetCutHash(); {
		case s.cut != nil && len(promised) == 0, s.cut == nil && len(key) == 0:
		case len(key) != ed25519.PublicKeySize || len(promised) != len(s.cutHash):
			return fmt.Sprintf("The server's roster has a malformed place for seat %d.", seat)
		case seat < len(named) && len(named[seat]) > 0 && !bytes.Equal(key, named[seat]):
			return fmt.Sprintf("The server's roster has another key than the one named for seat %d.", seat)
		}
	}
	return ""
}

func (s *signer) hasPlaceIn(places []*pb.Roster_Place) bool {
	return 0 <= s.seat && int(s.seat) < len(places)
}

// mayUnseat reports a new invitation, which empties an open seat. The old token sees that once the round is over.
func (s *signer) mayUnseat(update *pb.Update) bool {
	if s.seatedAt == nil || update.GetPosition() <= *s.seatedAt || update.ActingSeat == nil {
		return false
	}
	return update.GetActingSeat() == s.seat && update.GetTableAction().GetTokenReplaced() != nil
}

func (s *signer) isDue(update *pb.Update) bool {
	places := update.GetRoster().GetPlaces()
	isOpenToCuts := update.GetRoster().GetClosed() && !s.hasSeenDeal && update.GetOutcome() == nil
	if !isOpenToCuts || s.cut == nil || s.isCutIn || !s.hasPlaceIn(places) {
		return false
	}
	return bytes.Equal(places[s.seat].GetCutHash(), s.cutHash) && !places[s.seat].GetHasCut()
}

func (s *signer) isRemembered(update *pb.Update) bool {
	return s.closing != nil && update.GetRoster().GetClosed() && bytes.Equal(promises(update), promises(s.closing))
}

func promises(update *pb.Update) []byte { return signed.Roster(update.GetRoster().GetPlaces()) }

// answer keeps a receipt that is about to be signed. Even a refusal leaves the server with the signature.
func (s *signer) answer(receipt *pb.Receipt) signed.Place {
	if receipt.GetGameId() == s.gameID {
		s.receipts = withReceipt(s.receipts, receipt)
	}
	return signed.Place{GameID: s.gameID, Commitment: s.commitment, Seat: s.seat, Answers: receipt.GetPosition(), Digest: receipt.GetDigest()}
}

// receiptsWith gives those that it has signed and one more, each once, in the order of their positions.
func (s *signer) receiptsWith(latest *pb.Receipt) []*pb.Receipt {
	s.mu.Lock()
	defer s.mu.Unlock()
	return withReceipt(slices.Clone(s.receipts), latest)
}

// withReceipt keeps both of two receipts that differ at one position, since they prove a rewritten log.
func withReceipt(receipts []*pb.Receipt, receipt *pb.Receipt) []*pb.Receipt {
	index, isKept := slices.BinarySearchFunc(receipts, receipt, func(a, b *pb.Receipt) int {
		return cmp.Or(cmp.Compare(a.GetPosition(), b.GetPosition()), bytes.Compare(a.GetDigest(), b.GetDigest()))
	})
	if isKept {
		return receipts
	}
	return slices.Insert(receipts, index, receipt)
}
