package record

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// waysToAReceipt are the fields that lead to one from any reply, from the outermost in.
var waysToAReceipt = []string{"results", "result", "update", "receipt"}

// ReadPublicKeys reads a file of public keys, or the reply of GetPublicKeys in JSON, for [Trust].
func ReadPublicKeys(file io.Reader) ([]*pb.PublicKey, error) {
	keys, err := readEach(file, func(text []byte) ([]*pb.PublicKey, error) {
		var saved formats.PublicKeys
		err := parse(text, &saved, formats.PublicKeysFormat)
		return toMessages(saved.Keys), err
	}, func(text []byte) ([]*pb.PublicKey, error) {
		reply := &pb.GetPublicKeysResponse{}
		err := parseMessage(text, reply)
		return reply.GetKeys(), err
	})
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		// An empty list would pin nothing, and so let any signer pass.
		return nil, unreadable(errors.New("the file holds no key"))
	}
	if _, err := newKeyring(keys); err != nil {
		return nil, err
	}
	return keys, nil
}

// ReadReceipts reads every receipt of a file, for [Trust]. The file is one that a client saved, or holds
// a Receipt, an Update or any replies of the API in JSON.
func ReadReceipts(file io.Reader) ([]*pb.Receipt, error) {
	receipts, err := readEach(file, func(text []byte) ([]*pb.Receipt, error) {
		r := formats.Receipt{Position: -1}
		err := parse(text, &r, formats.ReceiptFormat)
		return []*pb.Receipt{{GameId: r.GameID, Position: r.Position, Digest: r.Digest, KeyId: r.KeyID, Signature: r.Signature}}, err
	}, func(text []byte) ([]*pb.Receipt, error) { return receiptsIn(text, waysToAReceipt) })
	switch {
	case err != nil:
		return nil, err
	case len(receipts) == 0:
		return nil, unreadable(errors.New("the file holds no receipt"))
	case slices.ContainsFunc(receipts, isPartial):
		return nil, unreadable(errors.New("a receipt lacks a field, or has one that is malformed"))
	}
	return receipts, nil
}

// ReadReceipt is [ReadReceipts] for a file that holds just one.
func ReadReceipt(file io.Reader) (*pb.Receipt, error) {
	receipts, err := ReadReceipts(file)
	if err != nil {
		return nil, err
	}
	if len(receipts) > 1 {
		return nil, unreadable(fmt.Errorf("the file holds %d receipts: use ReadReceipts", len(receipts)))
	}
	return receipts[0], nil
}

func isPartial(receipt *pb.Receipt) bool {
	return !gameID.MatchString(receipt.GameId) || receipt.Position < 0 || receipt.KeyId == "" ||
		len(receipt.Digest) != sha256.Size || len(receipt.Signature) != ed25519.SignatureSize
}

// receiptsIn reads nothing else of a reply.
func receiptsIn(text []byte, ways []string) (receipts []*pb.Receipt, _ error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(text, &fields) != nil {
		return nil, nil
	}
	if fields["digest"] != nil || fields["signature"] != nil {
		receipt := &pb.Receipt{}
		return []*pb.Receipt{receipt}, parseMessage(text, receipt)
	}
	for depth, name := range ways {
		var items []json.RawMessage
		if json.Unmarshal(fields[name], &items) != nil {
			items = []json.RawMessage{fields[name]}
		}
		for _, item := range items {
			inner, err := receiptsIn(item, ways[depth+1:])
			if err != nil {
				return nil, err
			}
			receipts = append(receipts, inner...)
		}
	}
	return receipts, nil
}

// readEach reads a file's JSON objects in turn. One that names no format may be a message of the API.
func readEach[T any](file io.Reader, readSaved, readMessage func(text []byte) ([]T, error)) (all []T, _ error) {
	text, err := io.ReadAll(io.LimitReader(formats.Text(file), largestReceipts+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(text) > largestReceipts {
		return nil, unreadable(fmt.Errorf("the file is larger than %d MiB", largestReceipts>>20))
	}
	// Joining files can leave a byte order mark between two objects.
	objects := json.NewDecoder(bytes.NewReader(bytes.ReplaceAll(text, []byte("\ufeff"), nil)))
	for {
		var object json.RawMessage
		var heading struct{ Format json.RawMessage }
		if err := objects.Decode(&object); err == io.EOF {
			return all, nil
		} else if err != nil || unmarshalExactly(object, &heading) != nil {
			return nil, unreadable(errNoObject)
		}
		read := readMessage
		if heading.Format != nil {
			read = readSaved
		}
		items, err := read(object)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
}

func parseMessage(text []byte, message proto.Message) error {
	if (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, message) != nil {
		return unreadable(fmt.Errorf("it is not a %s as the API gives it", message.ProtoReflect().Descriptor().Name()))
	}
	return nil
}
