// Package record verifies a game's signed record offline: the chain, the signatures, the commitment,
// every deal and draw, the senders, the clocks, who held each seat, the players' receipts, and the
// ledger's proof. Where players sign, it also checks the roster, the cuts, and that what each key signed
// is what was played.
// It follows docs/records.md, and shares no code with the server.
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
	"iter"
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Errors that say nothing against the game, for [errors.Is].
var (
	// ErrUnreadable means that a file is foreign, damaged, cut off, or newer than this package.
	ErrUnreadable = errors.New("record: unreadable")
	// ErrCannotJudge means that the chain, the signature and the receipts hold, but the record has a game,
	// rules version, table rule, feature, sender, field or value that this package does not know. Of a
	// plug-in's game it checks all but the deals. The record is neither sound nor unsound.
	// This is a kind of [ErrUnreadable], so test for it first.
	ErrCannotJudge = fmt.Errorf("%w: this release cannot judge the game", ErrUnreadable)
	// ErrBadReceipt means that a receipt is another game's, or is not signed by a trusted key.
	ErrBadReceipt = errors.New("record: the receipt is no evidence")
)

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
	// Proof is nil if the record has none, as that of a running game or of an earlier release.
	Proof *Proof
}

// Verify reads and checks one record. An error is a [*Finding], [ErrCannotJudge], [ErrUnreadable]
// or [ErrBadReceipt].
func Verify(record io.Reader, trust Trust) (*Game, error) {
	file, err := readRecord(record)
	if err != nil {
		return nil, err
	}
	pinned, err := newKeyring(trust.Keys)
	if err != nil {
		return nil, err
	}
	switch verdict := judge(file, pinned, trust.Receipts); {
	case verdict.Finding != nil:
		return nil, verdict.Finding
	case slices.ContainsFunc(trust.Receipts, func(receipt *pb.Receipt) bool { return receipt.GetGameId() != file.gameID }):
		return nil, fmt.Errorf("%w: it is another game's", ErrBadReceipt)
	case len(verdict.BadReceipts) > 0:
		return nil, fmt.Errorf("%w: no trusted key signed it", ErrBadReceipt)
	case verdict.Unknown != nil:
		return nil, fmt.Errorf("%w: %s", ErrCannotJudge, verdict.Unknown.Message)
	default:
		return &verdict.Game, nil
	}
}

// Judge is for a report: it describes each record of a file as far as that is sound, where [Verify]
// gives only an error. A damaged line among the entries is a finding, and each game is held only to its
// own receipts. An error is [ErrUnreadable], and ends the sequence.
func Judge(records io.Reader, trust Trust) iter.Seq2[*Verdict, error] {
	return func(yield func(*Verdict, error) bool) {
		pinned, err := newKeyring(trust.Keys)
		for reader := newRecordReader(records); err == nil; {
			var file *recordFile
			if file, err = reader.next(); err == io.EOF || err == nil && !yield(judge(file, pinned, trust.Receipts), nil) {
				return
			}
		}
		yield(nil, err)
	}
}

func hash(parts ...[]byte) []byte {
	sum := sha256.Sum256(bytes.Join(parts, nil))
	return sum[:]
}
