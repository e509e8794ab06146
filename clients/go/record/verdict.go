package record

import (
	"bytes"
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Verdict is what [Judge] says of one record. The record is sound if it has neither a Finding nor an Unknown.
type Verdict struct {
	// Game holds only the entries that have passed every check, which may be none.
	Game
	// Finding is the first fault.
	Finding *Finding
	// Unknown is why this package cannot judge the game. It is never set beside a Finding.
	Unknown *Unknown
	// KeyID names the key that signed the last entry, if the chain holds.
	KeyID string
	// Keys are those that the record lists. Anyone could have put them there.
	Keys []*pb.PublicKey
	// ClosedAt and DealtAt are, where players sign, the positions of the entries that closed the roster
	// and that made the first deal. Each is 0 if none did. In a round they are the same.
	ClosedAt, DealtAt int32
	// DealsChecked says whether the deals and draws of the entries were redone from the seed.
	DealsChecked bool
	// ReceiptsChecked counts the genuine receipts that the entries were compared with.
	ReceiptsChecked int
	// BadReceipts name this game, but no trusted key signed them. They count neither for nor against it.
	BadReceipts []*pb.Receipt
}

func judge(file *recordFile, pinned keyring, receipts []*pb.Receipt) *Verdict {
	verdict := &Verdict{Game: Game{ID: file.gameID}, Keys: file.keys.messages()}
	chain := newChain(file, pinned)
	broken := chain.firstBreak()
	stop := earliest(chain.firstUntrusted(broken), broken)
	found := earliest(stop, file.falseKey, verdict.checkReceipts(chain, chain.receiptKeys(stop), receipts))
	if broken == nil {
		last := len(chain.entries) - 1
		verdict.KeyID = chain.entries[last].GetKeyId()
		verdict.SignerPinned = pinned[verdict.KeyID] != nil
		if file.finished && !endsGame(chain.entries[last]) && len(chain.entries[last].GetSeed()) == 0 {
			found = earliest(found, finding(last+1, endsEarly, "the record says that the game is over, but stops before its end"))
		}
	}
	// Nothing is read from an entry that its signer may not have written, so nobody is blamed for a forgery.
	verdict.follow(chain, before(found, chain.entries))
	if verdict.Finding = earliest(verdict.Finding, found); verdict.Finding == nil && len(verdict.Entries) == len(chain.entries) {
		verdict.Proof, verdict.Finding = chain.verifyProof()
	}
	if verdict.Finding != nil {
		verdict.Unknown = nil
	}
	verdict.Finished = len(verdict.Entries) > 0 && endsGame(verdict.Entries[len(verdict.Entries)-1])
	return verdict
}

// follow checks all that the entries say, and keeps those that pass.
func (v *Verdict) follow(chain *chain, entries []*pb.Entry) {
	table, entries, unknown := knownPart(entries)
	if v.Unknown = unknown; len(entries) == 0 {
		return
	}
	// Each check sees only the entries that have passed those before it.
	passes := func(found *Finding) bool {
		v.Finding, entries = earliest(v.Finding, found), before(found, entries)
		return len(entries) > 0
	}
	secret := findSecret(chain.entries)
	roster, found := verifyMatch(entries, func(position int32) []byte { return hash(chain.links[position].Entry) })
	if passes(found) && passes(verifyNeeds(entries)) && passes(verifyChance(table, entries, roster, secret)) &&
		passes(verifyResults(entries, roster, secret)) {
		passes(verifyEchoes(entries))
	}
	v.Entries, v.DealsChecked = entries, table != nil && secret != nil && v.Unknown == nil
	if roster != nil && int(roster.closedAt) < len(entries) {
		v.ClosedAt = roster.closedAt
	}
	if roster != nil && int(roster.dealtAt) < len(entries) {
		v.DealtAt = roster.dealtAt
	}
}

// before gives the entries that a finding, if there is one, leaves in good standing.
func before(found *Finding, entries []*pb.Entry) []*pb.Entry {
	if found == nil {
		return entries
	}
	return entries[:found.Position]
}

func (v *Verdict) checkReceipts(chain *chain, trusted keyring, receipts []*pb.Receipt) (found *Finding) {
	for _, receipt := range receipts {
		switch {
		case receipt.GetGameId() != v.ID:
		case !trusted.vouchesFor(receipt):
			v.BadReceipts = append(v.BadReceipts, receipt)
		default:
			v.ReceiptsChecked++
			found = earliest(found, contradiction(receipt, chain.links))
		}
	}
	return found
}

func contradiction(receipt *pb.Receipt, links []link) *Finding {
	switch position := int(receipt.GetPosition()); {
	case position >= len(links):
		return finding(len(links), cutShort, "the record stops, but a receipt is for position %d", position)
	case !bytes.Equal(hash(links[position].Entry), receipt.GetDigest()):
		return finding(position, rewritten, "a receipt is for another entry, so this one or an earlier one was rewritten")
	}
	return nil
}

// IsGenuine reports whether one of the keys signed a receipt. A genuine receipt shows that its game
// existed, even if the server now has no record of it.
func IsGenuine(receipt *pb.Receipt, keys []*pb.PublicKey) bool {
	return slices.ContainsFunc(keys, func(key *pb.PublicKey) bool {
		return keyring{keyID(key.GetPublicKey()): key.GetPublicKey()}.vouchesFor(receipt)
	})
}
