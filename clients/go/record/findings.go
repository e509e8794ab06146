package record

import (
	"fmt"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Cause is the broad kind of a [Finding].
type Cause string

// The causes. Later releases may add more.
const (
	// BrokenChain means that an entry was damaged, dropped, added, moved, or taken from another game.
	BrokenChain Cause = "broken chain"
	// BadSignature means that an entry is not what its key signed.
	BadSignature Cause = "bad signature"
	// UnknownSigner means that no pinned key vouches for an entry, or that its key is not known at all.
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
	// a person's move for a seat that the bot held, or a sitting in another player's seat.
	ForbiddenAction Cause = "forbidden action"
	// BrokenCommitment means that the seed is not the one that the server committed to, or a cut not the
	// one that its player promised.
	BrokenCommitment Cause = "broken commitment"
	// WrongChance means that a deal or draw does not follow from the seed, or a seat used a card that it never got.
	WrongChance Cause = "wrong chance"
	// ReceiptMismatch means that the key's holder has rewritten the game or cut it short.
	ReceiptMismatch Cause = "receipt mismatch"
	// ForgedAction means that players sign, and that the seat's key did not sign this action at this point of the game.
	ForgedAction Cause = "forged action"
	// BadProof means that the entries are sound, but the record's proof does not show them to be in a ledger.
	BadProof Cause = "bad proof"
)

// Finding is the error for a record that is not sound.
type Finding struct {
	// Position is that of the entry at fault.
	Position int32
	// Cause is the broad kind of fault.
	Cause Cause
	// Message says more. Its wording may change between releases.
	Message string
	// Reason is the exact kind, as `tablewright audit` and docs/findings.md name it, such as "WRONG_DEAL".
	Reason string
}

// Error gives the position, the cause and the message.
func (f *Finding) Error() string {
	return fmt.Sprintf("record: %s at position %d: %s", f.Cause, f.Position, f.Message)
}

// flaw is a finding's cause and reason.
type flaw struct {
	cause  Cause
	reason string
}

// In the chain, and against receipts and the ledger.
var (
	unreadableEntry = flaw{BrokenChain, "UNREADABLE_ENTRY"}
	foreignEntry    = flaw{BrokenChain, "FOREIGN_ENTRY"}
	misplacedEntry  = flaw{BrokenChain, "MISPLACED_ENTRY"}
	brokenLink      = flaw{BrokenChain, "BROKEN_CHAIN"}
	closedAsDamaged = flaw{BrokenChain, "CLOSED_AS_DAMAGED"}
	endsEarly       = flaw{BrokenChain, "CUT_SHORT"}
	gameOver        = flaw{BrokenChain, "GAME_OVER"}
	badSignature    = flaw{BadSignature, "BAD_SIGNATURE"}
	unknownKey      = flaw{UnknownSigner, "UNKNOWN_KEY"}
	untrustedKey    = flaw{UnknownSigner, "UNTRUSTED_KEY"}
	wrongKeyID      = flaw{UnknownSigner, "WRONG_KEY_ID"}
	cutShort        = flaw{ReceiptMismatch, "CUT_SHORT"}
	rewritten       = flaw{ReceiptMismatch, "REWRITTEN"}
	badProof        = flaw{BadProof, "BAD_PROOF"}
)

// In an entry's fields.
var (
	malformedEntry  = flaw{MalformedEntry, "MALFORMED_ENTRY"}
	malformedAction = flaw{MalformedEntry, "MALFORMED_ACTION"}
	wrongGame       = flaw{MalformedEntry, "WRONG_GAME"}
	noSuchSeat      = flaw{MalformedEntry, "NO_SUCH_SEAT"}
	badPlayers      = flaw{MalformedEntry, "BAD_PLAYERS"}
	longName        = flaw{MalformedEntry, "LIMIT_EXCEEDED"}
	badClock        = flaw{MalformedEntry, "BAD_CLOCK"}
	badBot          = flaw{MalformedEntry, "BAD_BOT"}
	badEvent        = flaw{MalformedEntry, "MALFORMED_REQUEST"}
	badRound        = flaw{MalformedEntry, "MALFORMED_REQUEST"}
	wrongScore      = flaw{MalformedEntry, "WRONG_SCORE"}
	wrongEvents     = flaw{MalformedEntry, "WRONG_EVENTS"}
	strayDeal       = flaw{MalformedEntry, "WRONG_DEAL"}
	earlySeed       = flaw{MalformedEntry, "WRONG_SEED"}
)

// At the table.
var (
	wrongSender   = flaw{WrongSender, "WRONG_SENDER"}
	wrongTime     = flaw{WrongTime, "WRONG_TIME"}
	earlyTimeout  = flaw{EarlyTimeout, "EARLY_TIMEOUT"}
	gamePaused    = flaw{ForbiddenAction, "GAME_PAUSED"}
	heldByBot     = flaw{ForbiddenAction, "SEAT_HELD_BY_BOT"}
	noEffect      = flaw{ForbiddenAction, "NO_EFFECT"}
	outOfTime     = flaw{ForbiddenAction, "OUT_OF_TIME"}
	limitExceeded = flaw{ForbiddenAction, "LIMIT_EXCEEDED"}
	illegalAction = flaw{ForbiddenAction, "ILLEGAL_ACTION"}
	outOfTheGame  = flaw{ForbiddenAction, "NOT_YOUR_TURN"}
)

// Where players sign.
var (
	unsignedAction   = flaw{ForgedAction, "UNSIGNED_ACTION"}
	wrongSignature   = flaw{ForgedAction, "WRONG_SIGNATURE"}
	alteredAction    = flaw{ForgedAction, "ALTERED_ACTION"}
	staleSignature   = flaw{ForgedAction, "STALE_SIGNATURE"}
	wrongPlayerKey   = flaw{ForbiddenAction, "WRONG_PLAYER_KEY"}
	seatTaken        = flaw{ForbiddenAction, "SEAT_TAKEN"}
	rosterClosed     = flaw{ForbiddenAction, "ROSTER_CLOSED"}
	awaitingPlayers  = flaw{ForbiddenAction, "AWAITING_PLAYERS"}
	noSigning        = flaw{MalformedEntry, "NO_SIGNING"}
	badPlayerKey     = flaw{MalformedEntry, "BAD_PLAYER_KEY"}
	malformedSitting = flaw{MalformedEntry, "MALFORMED_REQUEST"}
	cutMismatch      = flaw{BrokenCommitment, "CUT_MISMATCH"}
)

// In the deals and draws.
var (
	wrongSeed   = flaw{BrokenCommitment, "WRONG_SEED"}
	wrongDeal   = flaw{WrongChance, "WRONG_DEAL"}
	cardNotHeld = flaw{WrongChance, "CARD_NOT_HELD"}
	notYourTurn = flaw{WrongChance, "NOT_YOUR_TURN"}
)

func finding(position int, kind flaw, format string, values ...any) *Finding {
	return &Finding{int32(position), kind.cause, fmt.Sprintf(format, values...), kind.reason}
}

// fault is for an entry whose position the chain has confirmed.
func fault(entry *pb.Entry, kind flaw, format string, values ...any) *Finding {
	return finding(int(entry.GetPosition()), kind, format, values...)
}

// earliest is the first finding at the lowest position, since a later one may be only its consequence.
func earliest(findings ...*Finding) (first *Finding) {
	for _, found := range findings {
		if found != nil && (first == nil || found.Position < first.Position) {
			first = found
		}
	}
	return first
}
