package record

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// verifyChain returns the entries if a trusted key vouches for them all.
func verifyChain(file *recordFile, trusted keyring) ([]*pb.Entry, error) {
	entries, fault := followLinks(file)
	if fault == nil {
		fault = verifyLastSignature(file, entries, trusted)
	}
	if fault != nil {
		return nil, locate(fault, file, entries, trusted)
	}
	last := len(entries) - 1
	for position, entry := range entries[:last] {
		if endsGame(entry) {
			return nil, finding(position+1, BrokenChain, "the game has already ended")
		}
	}
	if file.finished && !endsGame(entries[last]) {
		return nil, finding(last+1, BrokenChain, "the record says that the game is over, but stops before its end")
	}
	return entries, nil
}

// followLinks returns the entries up to the first that does not follow from the one before.
func followLinks(file *recordFile) (entries []*pb.Entry, _ *Finding) {
	var previous []byte
	for position, link := range file.links {
		entry := &pb.Entry{}
		switch err := proto.Unmarshal(link.Entry, entry); {
		case len(link.Signature) != ed25519.SignatureSize:
			return entries, finding(position, BadSignature, "the signature is not 64 bytes")
		case err != nil:
			return entries, finding(position, BrokenChain, "the entry does not parse")
		case entry.GetGameId() != file.gameID:
			return entries, finding(position, BrokenChain, "the entry is another game's")
		case int(entry.GetPosition()) != position:
			return entries, finding(position, BrokenChain, fmt.Sprintf("the entry is for position %d", entry.GetPosition()))
		case !bytes.Equal(entry.GetPreviousHash(), previous):
			return entries, finding(position, BrokenChain, "the entry does not follow the one before")
		}
		entries = append(entries, entry)
		previous = hash(link.Entry, link.Signature)
	}
	return entries, nil
}

func verifyLastSignature(file *recordFile, entries []*pb.Entry, trusted keyring) *Finding {
	last := len(entries) - 1
	receipt := receiptOf(file, entries[last])
	if trusted[receipt.KeyId] == nil {
		return finding(last, UnknownSigner, fmt.Sprintf("key %.16q is not among those trusted", receipt.KeyId))
	}
	if !trusted.vouchesFor(receipt) {
		return badSignature(last)
	}
	return nil
}

// locate finds where the trouble starts: a changed entry shows as a broken link only at the next one.
func locate(fault *Finding, file *recordFile, entries []*pb.Entry, trusted keyring) *Finding {
	known := maps.Clone(file.keys)
	maps.Copy(known, trusted)
	for position, entry := range entries {
		if known[entry.GetKeyId()] != nil && !known.vouchesFor(receiptOf(file, entry)) {
			return badSignature(position)
		}
	}
	return fault
}

func badSignature(position int) *Finding {
	return finding(position, BadSignature, "the entry is not what its key signed")
}

func receiptOf(file *recordFile, entry *pb.Entry) *pb.Receipt {
	link := file.links[entry.GetPosition()]
	return &pb.Receipt{
		GameId: file.gameID, Position: entry.GetPosition(), Digest: hash(link.Entry),
		KeyId: entry.GetKeyId(), Signature: link.Signature,
	}
}

func endsGame(entry *pb.Entry) bool {
	return slices.ContainsFunc(entry.GetEvents(), func(event *pb.Event) bool { return event.GetEnded() != nil })
}
