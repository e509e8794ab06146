// Package formats lays out the JSON files that the client writes and package record reads.
package formats

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The names that the files give themselves.
const (
	ReceiptFormat    = "tablewright-receipt"
	PublicKeysFormat = "tablewright-public-keys"
	RecordFormat     = "tablewright-record"
)

// Version is that of every format.
const Version = 1

// Text undoes what Windows' editors and shells do to a file: a byte order mark, or UTF-16.
func Text(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// Heading starts every file.
type Heading struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Check refuses another format, or a version that we do not know.
func (h Heading) Check(format string) error {
	if h.Format != format {
		return fmt.Errorf("its format is not %q", format)
	}
	if h.Version != Version {
		return fmt.Errorf("it is of version %d, and this client reads version %d", h.Version, Version)
	}
	return nil
}

// Bytes are written in standard padded base64.
type Bytes []byte

// MarshalText encodes the bytes.
func (b Bytes) MarshalText() ([]byte, error) { return base64.StdEncoding.AppendEncode(nil, b), nil }

// UnmarshalText takes only text that encodes back to itself, so that a changed file never gives the same bytes.
func (b *Bytes) UnmarshalText(text []byte) error {
	decoded, err := base64.StdEncoding.AppendDecode([]byte{}, text)
	if err != nil || base64.StdEncoding.EncodeToString(decoded) != string(text) {
		return errors.New("a field is not in standard padded base64")
	}
	*b = decoded
	return nil
}

// Receipt is a receipt's file.
type Receipt struct {
	Heading
	GameID    string `json:"game_id"`
	Position  int32  `json:"position"`
	Digest    Bytes  `json:"digest"`
	KeyID     string `json:"key_id"`
	Signature Bytes  `json:"signature"`
	// LedgerHead is the head that a signing client was shown when it sat down in an event.
	LedgerHead string `json:"ledger_head,omitempty"`
}

// PublicKeys is a file of public keys.
type PublicKeys struct {
	Heading
	Keys []PublicKey `json:"keys"`
}

// PublicKey is one key of a file.
type PublicKey struct {
	KeyID     string `json:"key_id"`
	PublicKey Bytes  `json:"public_key"`
}

// FromReceipt lays out a receipt.
func FromReceipt(r *pb.Receipt) Receipt {
	return Receipt{Heading{ReceiptFormat, Version}, r.GetGameId(), r.GetPosition(), r.GetDigest(), r.GetKeyId(), r.GetSignature(), ""}
}

// FromPublicKeys lays out keys.
func FromPublicKeys(keys []*pb.PublicKey) PublicKeys {
	file := PublicKeys{Heading{PublicKeysFormat, Version}, []PublicKey{}}
	for _, key := range keys {
		file.Keys = append(file.Keys, PublicKey{key.GetKeyId(), key.GetPublicKey()})
	}
	return file
}
