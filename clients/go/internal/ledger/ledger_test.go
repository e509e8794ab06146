package ledger

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

var (
	gameID = strings.Repeat("ab", 16)
	origin = "tablewright/ledger/" + strings.Repeat("0", 32)
	left   = tlog.RecordHash([]byte("left"))
	right  = tlog.RecordHash([]byte("right"))
)

// signedHead is of two leaves, and is signed by package note.
func signedHead(t *testing.T) (string, *pb.PublicKey) {
	seed := make([]byte, ed25519.SeedSize)
	private, _, _ := note.GenerateKey(bytes.NewReader(seed), origin)
	signer, _ := note.NewSigner(private)
	head, err := note.Sign(&note.Note{Text: fmt.Sprintf("%s\n2\n%s\n", origin, tlog.NodeHash(left, right))}, signer)
	if err != nil {
		t.Fatal(err)
	}
	return string(head), &pb.PublicKey{PublicKey: ed25519.NewKeyFromSeed(seed).Public().(ed25519.PublicKey)}
}

func TestAHeadsSignerIsFoundAmongOtherLinesAndKeys(t *testing.T) {
	head, key := signedHead(t)
	strangers := []*pb.PublicKey{nil, {PublicKey: make([]byte, 32)}}
	witnessed := strings.Replace(head, "\n\n", "\n\n— witness AAAA\n— "+origin+" AAAA\n", 1)
	if ReadHead(witnessed).SignerAmong(append(strangers, key)) != key {
		t.Error("the signer was missed")
	}
	if ReadHead(head).SignerAmong(strangers) != nil {
		t.Error("a stranger passed for the signer")
	}
	if ReadHead(strings.Replace(head, "\n2\n", "\n3\n", 1)).SignerAmong([]*pb.PublicKey{key}) != nil {
		t.Error("a changed head is still signed")
	}
}

func TestAHeadIsSpeltInOneWay(t *testing.T) {
	head, _ := signedHead(t)
	for _, other := range []string{
		"", "\n" + head, head + "\n", strings.TrimSuffix(head, "\n"), head + "— no\u00a0name AAAA\n",
		strings.Replace(head, "\n2\n", "\n02\n", 1), strings.Replace(head, "\n\n", "\nextension\n\n", 1),
	} {
		if ReadHead(other) != nil {
			t.Errorf("%q was read", other)
		}
	}
}

func TestOnlyALeafsOwnPathLeadsToTheRoot(t *testing.T) {
	head, _ := signedHead(t)
	for leaf, want := range map[*pb.LedgerProof_Leaf]bool{
		{Index: 1, Text: "right", Path: [][]byte{left[:]}}:            true,
		{Index: 0, Text: "right", Path: [][]byte{left[:]}}:            false,
		{Index: 3, Text: "right", Path: [][]byte{left[:]}}:            false,
		{Index: -1, Text: "right", Path: [][]byte{left[:]}}:           false,
		{Index: 1, Text: "right", Path: [][]byte{left[:31]}}:          false,
		{Index: 1, Text: "right", Path: [][]byte{append(left[:], 0)}}: false,
		{Index: 1, Text: "right", Path: [][]byte{left[:], left[:]}}:   false,
		nil: false,
	} {
		if ReadHead(head).Includes(leaf) != want {
			t.Errorf("%v: want %v", leaf, want)
		}
	}
}

func TestAStartNamesItsGameAndItsWholeEvent(t *testing.T) {
	longest := strings.Repeat("a", 64)
	for event, want := range map[string]bool{
		"": true, "Spring league_2.0-b": true, longest + "/" + longest: true,
		longest + "a": false, longest + "a/b": false, "a/b/c": false, "a b/c": false, "/a": false, "a/": false,
		"a  b": false, " a": false, "a ": false, "a\n": false, "café": false,
	} {
		leaf := Leaf("start", gameID, left[:], event)
		if IsStart(leaf, gameID, event) != want {
			t.Errorf("%q: want %v", event, want)
		}
		if IsStart(leaf, gameID, event+"s") || IsStart(leaf, strings.Repeat("0", 32), event) || IsStart(Leaf("end", gameID, left[:], event), gameID, event) {
			t.Errorf("%q: another leaf passed", event)
		}
	}
}
