// Package ledger reads the ledger's heads and leaves, as docs/ledger-format.md specifies them.
// The client checks a table's first leaf with it, and package record a record's proof.
package ledger

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/tlog"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	"github.com/tablewright/tablewright/clients/go/internal/signed"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const (
	// hashPattern is 32 bytes in base64, spelt in the one way that encodes back to itself.
	hashPattern = `[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=`
	// signatureLine has a signer's name, with no plus sign or white space, and then its signature.
	signatureLine = `— [^+\t-\r\x1c-\x1f\x85\pZ]+ [A-Za-z0-9+/]+={0,2}\n`
	hintSize      = 4
)

// Package note is not used: it stops at a bad line, which would let one hide a good one after it.
var notePattern = regexp.MustCompile(
	`^((tablewright/ledger/[0-9a-f]{32})\n(0|[1-9][0-9]{0,17})\n(` + hashPattern + `)\n)\n((?:` + signatureLine + `){1,100})$`)

// Head is the size and the root of a ledger. It is only a claim until [Head.SignerAmong] finds its signer.
type Head struct {
	Origin string
	Size   int64

	root             tlog.Hash
	text, signatures string
}

// ReadHead gives nil if the note is no head.
func ReadHead(note string) *Head {
	found := notePattern.FindStringSubmatch(note)
	if found == nil {
		return nil
	}
	// The pattern lets neither fail.
	size, _ := strconv.ParseInt(found[3], 10, 64)
	root, _ := tlog.ParseHash(found[4])
	return &Head{Origin: found[2], Size: size, root: root, text: found[1], signatures: found[5]}
}

// SignerAmong gives a key that has signed the head, or nil. Other lines, such as a witness's, are passed over.
func (h *Head) SignerAmong(keys []*pb.PublicKey) *pb.PublicKey {
	for line := range strings.Lines(h.signatures) {
		encoded, isOurs := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "— "+h.Origin+" ")
		var signature formats.Bytes
		if !isOurs || signature.UnmarshalText([]byte(encoded)) != nil || len(signature) != hintSize+ed25519.SignatureSize {
			continue
		}
		for _, key := range keys {
			hint := sha256.Sum256(slices.Concat([]byte(h.Origin+"\n\x01"), key.GetPublicKey()))
			if bytes.Equal(signature[:hintSize], hint[:hintSize]) && signed.Verifies(key.GetPublicKey(), []byte(h.text), signature[hintSize:]) {
				return key
			}
		}
	}
	return nil
}

// Includes reports whether the leaf's path leads to the head's root.
func (h *Head) Includes(leaf *pb.LedgerProof_Leaf) bool {
	var path tlog.RecordProof
	for _, sibling := range leaf.GetPath() {
		if len(sibling) != tlog.HashSize {
			return false
		}
		path = append(path, tlog.Hash(sibling))
	}
	return tlog.CheckRecord(path, h.Size, h.root, leaf.GetIndex(), tlog.RecordHash([]byte(leaf.GetText()))) == nil
}
