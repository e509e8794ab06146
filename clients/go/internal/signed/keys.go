package signed

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf16"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
)

// KeyFormat is the name that the file of a player's key gives itself.
const KeyFormat = "tablewright-player-key"

// KeyFile is the file of a player's key.
type KeyFile struct {
	formats.Heading
	PublicKey  formats.Bytes `json:"public_key"`
	PrivateKey formats.Bytes `json:"private_key"`
}

// FromKey lays out a key.
func FromKey(key ed25519.PrivateKey) KeyFile {
	heading := formats.Heading{Format: KeyFormat, Version: formats.Version}
	return KeyFile{heading, formats.Bytes(key.Public().(ed25519.PublicKey)), key.Seed()}
}

// ParseKey reads the file of a player's key. No error quotes the private key.
func ParseKey(file []byte) (ed25519.PrivateKey, error) {
	// A map, because package json matches a struct's fields in any letter case.
	var fields map[string]json.RawMessage
	if json.Unmarshal(plainText(file), &fields) != nil {
		return nil, errors.New("it is not one JSON object")
	}
	var heading formats.Heading
	// A field that is missing, or of the wrong type, stays empty and fails the check.
	_, _ = json.Unmarshal(fields["format"], &heading.Format), json.Unmarshal(fields["version"], &heading.Version)
	if err := heading.Check(KeyFormat); err != nil {
		return nil, err
	}
	public, err := keyBytes(fields, "public_key")
	if err != nil {
		return nil, err
	}
	private, err := keyBytes(fields, "private_key")
	if err != nil {
		return nil, err
	}
	key := ed25519.NewKeyFromSeed(private)
	if !ed25519.PublicKey(public).Equal(key.Public()) {
		return nil, errors.New(`its "public_key" does not belong to its "private_key"`)
	}
	return key, nil
}

func keyBytes(fields map[string]json.RawMessage, name string) ([]byte, error) {
	var key formats.Bytes
	if json.Unmarshal(fields[name], &key) != nil || len(key) != ed25519.SeedSize {
		return nil, fmt.Errorf("its %q is not 32 bytes in standard padded base64", name)
	}
	return key, nil
}

// plainText undoes what Windows' editors and shells do to a file: a byte order mark, or UTF-16.
func plainText(file []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(file, []byte("\ufeff"))
	}
	units := make([]uint16, len(file)/2-1)
	for i := range units {
		units[i] = order.Uint16(file[2+2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

// Fingerprint is a public key, short enough for people to compare.
func Fingerprint(publicKey []byte) string {
	hash := sha256.Sum256(publicKey)
	return hex.EncodeToString(hash[:8])
}
