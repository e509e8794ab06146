// Package record verifies a game's signed record offline: the chain, the signatures, the commitment,
// every deal and draw, the senders, the clocks, who held each seat, and the players' receipts. It
// follows docs/records.md, and shares no code with the server.
//
// It does not know the rules. `tablewright audit` also checks that each move was legal and in turn, and
// each score right.
package record

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Errors that say nothing against the game, for [errors.Is].
var (
	// ErrUnreadable means that a file is foreign, damaged, cut off, or newer than this package.
	ErrUnreadable = errors.New("record: unreadable")
	// ErrCannotJudge means that the chain, the signature and the receipts hold, but the record has a game,
	// rules version, table rule, feature, sender, field or value that this package does not know. It knows
	// no plug-in's game. The record is neither sound nor unsound.
	// This is a kind of [ErrUnreadable], so test for it first.
	ErrCannotJudge = fmt.Errorf("%w: this release cannot judge the game", ErrUnreadable)
	// ErrBadReceipt means that a receipt is another game's, or is not signed by a trusted key.
	ErrBadReceipt = errors.New("record: the receipt is no evidence")
)

// Cause is the kind of a [Finding].
type Cause string

// The causes. Later releases may add more.
const (
	// BrokenChain means that an entry was damaged, dropped, added, moved, or taken from another game.
	BrokenChain Cause = "broken chain"
	// BadSignature means that an entry is not what its key signed.
	BadSignature Cause = "bad signature"
	// UnknownSigner means that the last entry's key is not pinned or, with none pinned, not in the record.
	UnknownSigner Cause = "unknown signer"
	// MalformedEntry means that an entry names other features than those that it is the first to need,
	// lacks a field, or has a field or a value that its action does not allow.
	MalformedEntry Cause = "malformed entry"
	// WrongSender means that an action's sender may not send it, such as a bot for a seat that it did not hold.
	WrongSender Cause = "wrong sender"
	// WrongTime means that time runs backwards in a game with a clock, or that an outage is impossible.
	WrongTime Cause = "wrong time"
	// EarlyTimeout means that a seat timed out while it had time left, or had no deadline.
	EarlyTimeout Cause = "early timeout"
	// ForbiddenAction means that the table should have refused an action, such as a move in a pause,
	// or a person's move for a seat that the bot held.
	ForbiddenAction Cause = "forbidden action"
	// BrokenCommitment means that the seed is not the one that the server committed to.
	BrokenCommitment Cause = "broken commitment"
	// WrongChance means that a deal or draw does not follow from the seed, or a seat used a card that it never got.
	WrongChance Cause = "wrong chance"
	// ReceiptMismatch means that the key's holder has rewritten the game or cut it short.
	ReceiptMismatch Cause = "receipt mismatch"
)

// Finding is the error for a record that is not sound.
type Finding struct {
	// Position is that of the entry at fault.
	Position int32
	// Cause is the kind of fault.
	Cause Cause
	// Message says more. Its wording may change between releases.
	Message string
}

// Error gives the position, the cause and the message.
func (f *Finding) Error() string {
	return fmt.Sprintf("record: %s at position %d: %s", f.Cause, f.Position, f.Message)
}

func finding(position int, cause Cause, message string) *Finding {
	return &Finding{int32(position), cause, message}
}

// Trust is what you know from outside the record.
type Trust struct {
	// Keys pins the signer. With none, the record's own keys are used, and anyone could have made it.
	Keys []*pb.PublicKey
	// Receipts are those that players kept of this game.
	Receipts []*pb.Receipt
}

// Game is what a sound record holds.
type Game struct {
	// ID is the game's id.
	ID string
	// Entries are by position. The first has the setup, and the last has the scores.
	Entries []*pb.Entry
	// Finished is false for a running game. Its seed is still secret, so its deals and draws are NOT checked.
	Finished bool
	// SignerPinned is false if no keys were pinned. The record then proves nothing about who signed it.
	SignerPinned bool
}

// Verify reads and checks one record. An error is a [*Finding], [ErrCannotJudge], [ErrUnreadable]
// or [ErrBadReceipt].
func Verify(record io.Reader, trust Trust) (*Game, error) {
	file, err := readRecord(record)
	if err != nil {
		return nil, err
	}
	trusted := file.keys
	if len(trust.Keys) > 0 {
		if trusted, err = newKeyring(trust.Keys); err != nil {
			return nil, err
		}
	}
	entries, err := verifyChain(file, trusted)
	if err != nil {
		return nil, err
	}
	game := &Game{file.gameID, entries, endsGame(entries[len(entries)-1]), len(trust.Keys) > 0}
	// What is unknown waits until the end, so that it never hides a receipt's finding.
	table, unknown := knownTable(entries)
	if unknown == nil {
		if found := earliest(verifyMatch(entries), verifyNeeds(entries), verifyChance(table, entries)); found != nil {
			return nil, found
		}
	}
	for _, receipt := range trust.Receipts {
		if err := verifyReceipt(file, trusted, receipt); err != nil {
			return nil, err
		}
	}
	if unknown != nil {
		return nil, fmt.Errorf("%w: %w", ErrCannotJudge, unknown)
	}
	return game, nil
}

// earliest is the finding at the lowest position, since a later one may be only its consequence.
func earliest(findings ...*Finding) (first *Finding) {
	for _, found := range findings {
		if found != nil && (first == nil || found.Position < first.Position) {
			first = found
		}
	}
	return first
}

func verifyReceipt(file *recordFile, trusted keyring, receipt *pb.Receipt) error {
	position := int(receipt.GetPosition())
	switch {
	case receipt.GetGameId() != file.gameID:
		return fmt.Errorf("%w: it is another game's", ErrBadReceipt)
	case position < 0 || !trusted.vouchesFor(receipt):
		return fmt.Errorf("%w: no trusted key signed it", ErrBadReceipt)
	case position >= len(file.links):
		return finding(len(file.links), ReceiptMismatch, fmt.Sprintf("the record stops, but a receipt is for position %d", position))
	case !bytes.Equal(hash(file.links[position].Entry), receipt.GetDigest()):
		return finding(position, ReceiptMismatch, "a receipt is for another entry, so this one or an earlier one was rewritten")
	}
	return nil
}

func hash(parts ...[]byte) []byte {
	sum := sha256.Sum256(bytes.Join(parts, nil))
	return sum[:]
}
