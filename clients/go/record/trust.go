package record

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// ReadPublicKeys reads a file of public keys, or the reply of GetPublicKeys in JSON, for [Trust].
func ReadPublicKeys(file io.Reader) ([]*pb.PublicKey, error) {
	var saved formats.PublicKeys
	reply := &pb.GetPublicKeysResponse{}
	isSaved, err := readEither(file, &saved, formats.PublicKeysFormat, reply)
	if err != nil {
		return nil, err
	}
	keys := reply.GetKeys()
	if isSaved {
		keys = toMessages(saved.Keys)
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

// ReadReceipt reads a receipt's file, or a Receipt of the API in JSON, for [Trust].
func ReadReceipt(file io.Reader) (*pb.Receipt, error) {
	var r formats.Receipt
	receipt := &pb.Receipt{}
	switch isSaved, err := readEither(file, &r, formats.ReceiptFormat, receipt); {
	case err != nil:
		return nil, err
	case isSaved:
		return &pb.Receipt{GameId: r.GameID, Position: r.Position, Digest: r.Digest, KeyId: r.KeyID, Signature: r.Signature}, nil
	case !gameID.MatchString(receipt.GameId) || receipt.KeyId == "" ||
		len(receipt.Digest) != sha256.Size || len(receipt.Signature) != ed25519.SignatureSize:
		return nil, unreadable(errors.New("the file holds no whole receipt"))
	}
	return receipt, nil
}

// readEither fills saved if the file names its format, and otherwise the API's message.
func readEither(file io.Reader, saved document, format string, message proto.Message) (isSaved bool, err error) {
	text, err := io.ReadAll(io.LimitReader(file, longestLine))
	if err != nil {
		return false, unreadable(err)
	}
	var heading struct{ Format json.RawMessage }
	if err := unmarshalExactly(text, &heading); err != nil {
		return false, unreadable(err)
	}
	if heading.Format != nil {
		return true, parse(text, saved, format)
	}
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, message); err != nil {
		return false, unreadable(err)
	}
	return false, nil
}
