package record

import (
	"bytes"
	"crypto/ed25519"
	"maps"

	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// chain finds where a record's entries stop being what their signer wrote.
type chain struct {
	*recordFile
	// entries are by position, with nil for one that cannot be read.
	entries []*pb.Entry
	pinned  keyring
	// known are the pinned keys and the record's own.
	known keyring
}

func newChain(file *recordFile, pinned keyring) *chain {
	c := &chain{file, make([]*pb.Entry, len(file.links)), pinned, keyring{}}
	maps.Copy(c.known, file.keys)
	maps.Copy(c.known, pinned)
	for position, link := range file.links {
		// A link's hash runs the entry into the signature, so only the signature's length keeps them apart.
		entry := &pb.Entry{}
		if len(link.Signature) == ed25519.SignatureSize && len(link.Entry) > 0 && proto.Unmarshal(link.Entry, entry) == nil {
			c.entries[position] = entry
		}
	}
	return c
}

// firstBreak is nil if the entries are one chain, and a known key has signed its end.
func (c *chain) firstBreak() *Finding {
	last := len(c.entries) - 1
	if last < 0 {
		return finding(0, endsEarly, "the record holds no entry")
	}
	isWhole := c.isSigned(last, c.known)
	if isWhole && c.isClosed() {
		closed := finding(last, closedAsDamaged, "the operator has closed the game here as damaged, and vouches for none of it")
		return earliest(c.locate(last), closed)
	}
	for position := 0; isWhole && position <= last; position++ {
		isWhole = c.misfit(position) == nil
	}
	if isWhole {
		return nil
	}
	return c.locate(last + 1)
}

// locate verifies every signature before the end, so it is only for a chain that has failed.
func (c *chain) locate(end int) *Finding {
	for position, entry := range c.entries[:end] {
		switch misfit := c.misfit(position); {
		case entry == nil:
			return misfit
		case c.known[entry.GetKeyId()] == nil:
			return finding(position, unknownKey, "the entry names the key %.16q, and the record holds no such key", entry.GetKeyId())
		case !c.isSigned(position, c.known):
			return finding(position, badSignature, "the entry is not what the server's key signed")
		case misfit == nil:
		case misfit.Reason == brokenLink.reason && position > 0 && (position+1 == end || c.misfit(position+1) == nil):
			// Two signed entries disagree. The later one is vouched for, so the earlier was replaced.
			return finding(position-1, brokenLink, "the entry is signed, but is not the one that the next entry follows")
		default:
			return misfit
		}
	}
	return nil
}

// misfit says why an entry does not belong where it stands.
func (c *chain) misfit(position int) *Finding {
	var previous []byte
	if position > 0 {
		previous = c.links[position-1].hash()
	}
	switch entry := c.entries[position]; {
	case entry == nil:
		return finding(position, unreadableEntry, "the line is not an entry with a signature")
	case entry.GetGameId() != c.gameID:
		return finding(position, foreignEntry, "the entry is another game's")
	case int(entry.GetPosition()) != position:
		return finding(position, misplacedEntry, "the entry is for position %d: entries were dropped, added or reordered", entry.GetPosition())
	case !bytes.Equal(entry.GetPreviousHash(), previous):
		return finding(position, brokenLink, "the entry does not follow the one before")
	}
	return nil
}

// firstUntrusted looks before a break too. Otherwise a stranger could sign a cheat, to have a player blamed for it.
func (c *chain) firstUntrusted(broken *Finding) *Finding {
	end := len(before(broken, c.entries))
	vouched := end
	for len(c.pinned) > 0 && vouched > 0 && !c.isSigned(vouched-1, c.pinned) {
		vouched--
	}
	if vouched == end {
		return nil
	}
	return finding(vouched, untrustedKey, "no pinned key has signed this entry or any that follows from it")
}

// receiptKeys leaves out a key that is only in the record's unsigned list, where anyone could add one
// to back a forged receipt.
func (c *chain) receiptKeys(stop *Finding) keyring {
	if len(c.pinned) == 0 {
		return c.known
	}
	keys := maps.Clone(c.pinned)
	for _, entry := range before(stop, c.entries) {
		keys[entry.GetKeyId()] = c.known[entry.GetKeyId()]
	}
	return keys
}

// isSigned goes by the game and the position that the entry itself names.
func (c *chain) isSigned(position int, keys keyring) bool {
	return c.entries[position] != nil && keys.vouchesFor(c.links[position].receipt(c.entries[position]))
}

// isClosed reports whether the last entry is the closing entry of a damaged game.
func (c *chain) isClosed() bool {
	last := len(c.entries) - 1
	if entry := c.entries[last]; entry.GetSender() != byOperator || len(entry.GetPreviousHash()) > 0 ||
		entry.GetGameId() != c.gameID || int(entry.GetPosition()) != last {
		return false
	}
	pinned := [][]byte{[]byte("tablewright/v1/closing")}
	for _, link := range c.links[:last] {
		pinned = append(pinned, hash(link.Entry), link.hash())
	}
	return bytes.Equal(c.entries[last].GetCommitment(), hash(pinned...))
}

func (l link) hash() []byte { return hash(l.Entry, l.Signature) }

func (l link) receipt(entry *pb.Entry) *pb.Receipt {
	return &pb.Receipt{
		GameId: entry.GetGameId(), Position: entry.GetPosition(), Digest: hash(l.Entry),
		KeyId: entry.GetKeyId(), Signature: l.Signature,
	}
}
