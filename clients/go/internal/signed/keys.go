package signed

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"filippo.io/edwards25519"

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
	text, err := io.ReadAll(formats.Text(bytes.NewReader(file)))
	if err != nil || json.Unmarshal(text, &fields) != nil {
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

// IsStrong makes the checks that libsodium adds to RFC 8032, for a key and for a signature's point.
// Anyone can sign for a key of small order.
func IsStrong(encoded []byte) bool {
	point, err := new(edwards25519.Point).SetBytes(encoded)
	return err == nil && bytes.Equal(point.Bytes(), encoded) &&
		point.MultByCofactor(point).Equal(edwards25519.NewIdentityPoint()) == 0
}

// Fingerprint is a public key, short enough for people to compare.
func Fingerprint(publicKey []byte) string {
	hash := sha256.Sum256(publicKey)
	return hex.EncodeToString(hash[:8])
}
