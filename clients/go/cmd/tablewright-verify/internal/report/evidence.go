package report

import (
	"bufio"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	"github.com/tablewright/tablewright/clients/go/internal/signed"
	"github.com/tablewright/tablewright/clients/go/record"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const largestKeyFile = 1 << 20

var (
	keyInBase64 = regexp.MustCompile(`^[A-Za-z0-9+/]{43}=$`)
	nameAndKey  = regexp.MustCompile(`(?s)^(.*=)?([A-Za-z0-9+/]{43}=)$`)
	// What is given may be a secret by mistake, so no message quotes it unless it looks like this.
	fileName = regexp.MustCompile(`^[^{"]*\.\w{1,8}$`)
)

// evidence is what a person brings beside the records.
type evidence struct {
	record.Trust
	fileOf  map[*pb.Receipt]string
	players []playerKey
}

func readEvidence(request Request) (*evidence, error) {
	given := &evidence{fileOf: map[*pb.Receipt]string{}}
	for _, argument := range request.PublicKeys {
		keys, err := readPublicKeys(request, argument)
		if err != nil {
			return nil, err
		}
		given.Keys = append(given.Keys, keys...)
	}
	for _, name := range request.Receipts {
		receipts, err := readFile(request, name, asReceipts, record.ReadReceipts)
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for _, receipt := range receipts {
			if text := receipt.String(); !seen[text] {
				given.Receipts, given.fileOf[receipt], seen[text] = append(given.Receipts, receipt), name, true
			}
		}
	}
	for _, argument := range request.PlayerKeys {
		key, err := readPlayerKey(request, argument)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(given.players, key) {
			given.players = append(given.players, key)
		}
	}
	return given, nil
}

func readPublicKeys(request Request, argument string) ([]*pb.PublicKey, error) {
	if !keyInBase64.MatchString(argument) {
		return readFile(request, argument, asPublicKeys, record.ReadPublicKeys)
	}
	key, err := decodeKey(argument, "the server's key")
	return []*pb.PublicKey{{KeyId: signed.Fingerprint(key), PublicKey: key}}, err
}

// readPlayerKey takes `[NAME=]KEY`. A name, a path and base64 may each hold `=`.
func readPlayerKey(request Request, argument string) (_ playerKey, err error) {
	var prefix string
	var key []byte
	if parts := nameAndKey.FindStringSubmatch(strings.TrimSpace(argument)); parts != nil {
		prefix = parts[1]
		key, err = decodeKey(parts[2], "the player's key")
	} else {
		prefix, key, err = findKeyFile(request, argument)
	}
	if err != nil {
		return playerKey{}, err
	}
	name := strings.TrimSuffix(prefix, "=")
	if prefix != "" && strings.TrimSpace(name) == "" {
		return playerKey{}, errors.New("a player's key has no name before its `=`")
	}
	return playerKey{string(key), name}, nil
}

// findKeyFile reads the file that follows the shortest prefix which is empty or ends in `=`.
func findKeyFile(request Request, argument string) (prefix string, key []byte, err error) {
	for path, hasMore := argument, true; hasMore; _, path, hasMore = strings.Cut(path, "=") {
		key, err = readFile(request, path, asPlayerKey, readKeyFile)
		if !errors.Is(err, fs.ErrNotExist) {
			return strings.TrimSuffix(argument, path), key, err
		}
		if !strings.Contains(path, "=") && fileName.MatchString(path) {
			return "", nil, err
		}
	}
	return "", nil, errors.New("a player's key is a public key in base64 (44 characters, the last of them `=`), or a key file that exists")
}

func readKeyFile(file io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(file, largestKeyFile))
	if err != nil {
		return nil, err
	}
	key, err := signed.ParseKey(text)
	if err != nil {
		return nil, err
	}
	return key.Public().(ed25519.PublicKey), nil
}

func decodeKey(text, subject string) ([]byte, error) {
	var key formats.Bytes
	if key.UnmarshalText([]byte(text)) != nil {
		return nil, fmt.Errorf("%s is not in standard padded base64", subject)
	}
	if !signed.IsStrong(key) {
		return nil, fmt.Errorf("%s is weak, or is no Ed25519 public key at all", subject)
	}
	return key, nil
}

func readFile[T any](request Request, name string, as role, read func(io.Reader) (T, error)) (content T, _ error) {
	file, err := request.Open(name)
	if err != nil {
		return content, unusable(name, as, err)
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	if err = as.check(buffered); err == nil {
		content, err = read(buffered)
	}
	if err != nil {
		return content, unusable(name, as, err)
	}
	return content, nil
}

// unusable words an error about a file for a person.
func unusable(name string, as role, err error) error {
	failure, isOfTheSystem := errors.AsType[*fs.PathError](err)
	switch {
	case strings.Contains(name, `{"`) || strings.HasPrefix(strings.TrimSpace(name), "{"):
		return fmt.Errorf("give a file's name for %s, and not its JSON", as.use)
	case isOfTheSystem:
		return fmt.Errorf("cannot read %s: %w", name, failure.Err)
	}
	return fmt.Errorf("cannot use %s as %s: %s", name, as.use, strings.TrimPrefix(err.Error(), record.ErrUnreadable.Error()+": "))
}
