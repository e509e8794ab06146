package tablewright

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/tablewright/tablewright/clients/go/internal/signed"
)

const largestKeyFile = 1 << 16

// PlayerKey is the secret with which a player sits down and signs. One can serve for many games.
// Get it from [GeneratePlayerKey] or [LoadPlayerKey]. Only [PlayerKey.Save] gives the secret out.
type PlayerKey struct {
	// A function, because package fmt can print any other field without asking [PlayerKey.Format].
	private func() ed25519.PrivateKey
}

// GeneratePlayerKey makes a new key.
func GeneratePlayerKey() *PlayerKey {
	return playerKey(ed25519.NewKeyFromSeed(randomBytes(ed25519.SeedSize)))
}

// LoadPlayerKey reads a key that any client has saved.
func LoadPlayerKey(path string) (*PlayerKey, error) {
	private, err := readKey(path)
	if err != nil {
		return nil, fmt.Errorf("tablewright: cannot load a player's key from %s: %w", path, err)
	}
	return playerKey(private), nil
}

func playerKey(private ed25519.PrivateKey) *PlayerKey {
	return &PlayerKey{func() ed25519.PrivateKey { return private }}
}

// PublicKey is the 32 bytes to give a host for PlayerKeys, and to check a record against.
func (k PlayerKey) PublicKey() []byte { return k.private().Public().(ed25519.PublicKey) }

// Fingerprint is the public key, short enough for people to compare.
func (k PlayerKey) Fingerprint() string { return signed.Fingerprint(k.PublicKey()) }

// Save writes the key, whole or not at all, to a file that only its owner can read.
// It replaces only an empty file, or one that holds this same key.
func (k PlayerKey) Save(path string) error {
	if err := k.save(path); err != nil {
		return fmt.Errorf("tablewright: cannot save %s: %w", path, err)
	}
	return nil
}

// String gives the fingerprint, and no secret.
func (k PlayerKey) String() string { return "player's key " + k.Fingerprint() }

// Format prints [PlayerKey.String] for every verb.
func (k PlayerKey) Format(out fmt.State, _ rune) { fmt.Fprint(out, k.String()) }

// LogValue logs [PlayerKey.String].
func (k PlayerKey) LogValue() slog.Value { return slog.StringValue(k.String()) }

func (k PlayerKey) sign(message []byte) []byte { return ed25519.Sign(k.private(), message) }

func (k PlayerKey) save(path string) error {
	text, err := jsonText(signed.FromKey(k.private()))
	if err != nil {
		return err
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return writeWhole(path, text, 0o600, linkNew)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errNotRegular
	case info.Size() > 0:
		saved, err := readKey(path)
		if errors.Is(err, fs.ErrPermission) {
			return err
		}
		if !k.private().Equal(saved) {
			return errors.New("it is neither empty nor this same key, so it is not replaced")
		}
	}
	// Renaming over a link would put the secret in a second place.
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return writeWhole(path, text, 0o600, os.Rename)
}

// linkNew fails where a rename would cost the key that another program has just saved.
func linkNew(draft, path string) error {
	if err := os.Link(draft, path); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.Rename(draft, path) // Some file systems have no links.
}

func readKey(path string) (ed25519.PrivateKey, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, largestKeyFile))
	if err != nil {
		return nil, err
	}
	return signed.ParseKey(text)
}

func randomBytes(count int) []byte {
	random := make([]byte, count)
	rand.Read(random)
	return random
}
