package record

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	"github.com/tablewright/tablewright/clients/go/internal/ledger"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Proof is the head of a ledger that holds a game's start and its end, as docs/ledger-format.md specifies.
type Proof struct {
	// Origin names the ledger.
	Origin string
	// Size is the number of leaves under the head.
	Size int64
	// SignerPinned is false unless a pinned key has signed the head. The head then proves nothing.
	SignerPinned bool
}

// verifyProof is for a record that has passed every other check. It gives neither result if there is no proof.
func (c *chain) verifyProof() (*Proof, *Finding) {
	if len(c.proof) == 0 || string(c.proof) == "null" {
		return nil, nil
	}
	last, event := len(c.entries)-1, c.entries[0].GetSetup().GetEvent()
	start, end := ledger.Leaf("start", c.gameID, c.links[0].hash(), event), ledger.Leaf("end", c.gameID, c.links[last].hash(), event)
	switch head, leaves := readProof(c.proof); {
	case head == nil:
		return nil, finding(last, badProof, "the ledger's proof is malformed")
	case !endsGame(c.entries[last]):
		return nil, finding(last, badProof, "the record has a proof of the game's end, but the game has not ended")
	case head.SignerAmong(c.known.messages()) == nil:
		return nil, finding(last, badProof, "neither a pinned key nor one of the record's has signed the proof's head")
	case len(leaves) != 2 || leaves[0].Text != start || leaves[1].Text != end || leaves[0].Index >= leaves[1].Index:
		return nil, finding(last, badProof, "the proof's leaves are not this game's start and then its end")
	case !head.Includes(leaves[0]) || !head.Includes(leaves[1]):
		return nil, finding(last, badProof, "a path of the proof does not lead from its leaf to the head's root")
	default:
		return &Proof{head.Origin, head.Size, head.SignerAmong(c.pinned.messages()) != nil}, nil
	}
}

// readProof gives no head if the proof is malformed.
func readProof(text json.RawMessage) (_ *ledger.Head, leaves []*pb.LedgerProof_Leaf) {
	var proof struct {
		Head   string
		Leaves []json.RawMessage
	}
	if unmarshalExactly(text, &proof) != nil {
		return nil, nil
	}
	for _, text := range proof.Leaves {
		var leaf struct {
			Index json.RawMessage
			Text  string
			Path  []formats.Bytes
		}
		if unmarshalExactly(text, &leaf) != nil {
			return nil, nil
		}
		var path [][]byte
		for _, sibling := range leaf.Path {
			path = append(path, sibling)
		}
		leaves = append(leaves, &pb.LedgerProof_Leaf{Index: readIndex(string(leaf.Index)), Text: leaf.Text, Path: path})
	}
	return ledger.ReadHead(proof.Head), leaves
}

// readIndex takes 1.0 for 1, since JSON has one kind of number. What is no whole number gives -1, which no leaf has.
func readIndex(text string) int64 {
	if index, err := strconv.ParseInt(text, 10, 64); err == nil {
		return index
	}
	if index, err := strconv.ParseFloat(text, 64); err == nil && index == math.Trunc(index) && math.Abs(index) < math.MaxInt64 {
		return int64(index)
	}
	return -1
}
