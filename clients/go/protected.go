package tablewright

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	databaseMagic  = "SQLite format 3\x00"
	largestKeyFile = 1 << 20
)

var (
	journalMagics = []string{"\x37\x7f\x06\x82", "\x37\x7f\x06\x83", "\xd9\xd5\x05\xf9"}
	sideFile      = regexp.MustCompile(`(?s)^(.+)-(?:wal|shm|journal)$`)
	asciiEscape   = regexp.MustCompile(`\\u00[0-7][0-9a-fA-F]`)
	secretKeys    = regexp.MustCompile(`(?s)^[^!-~]*\{.*"format"\s*:\s*"tablewright-keys"`)
)

// checkReplaceable refuses the files that cannot be made again: a server's secrets and its log.
func checkReplaceable(path string) error {
	switch kind, err := protectedKind(path); {
	case err != nil:
		return fmt.Errorf("it cannot be checked for secret keys or a log (%w)", err)
	case kind != "":
		return fmt.Errorf("it is %s, and is never replaced", kind)
	}
	return nil
}

func protectedKind(path string) (string, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	// Even one that is not there yet: SQLite would take ours for its own.
	if side := sideFile.FindStringSubmatch(path); side != nil {
		if found, err := isDatabase(side[1]); found || err != nil {
			return "part of a database, perhaps a log", err
		}
	}
	if !isFile(path) {
		return "", nil
	}
	if found, err := isDatabase(path); found || err != nil {
		return "a database, perhaps a log", err
	}
	switch content, err := startOf(path, largestKeyFile); {
	case err != nil:
		return "", err
	case startsJournal(content):
		return "part of a database, perhaps a log", nil
	case holdsSecretKeys(content):
		return "a server's secret key file", nil
	case filepath.Base(path) == "api-key":
		return "a server's API key", nil
	}
	return "", nil
}

// isDatabase asks the journals first: closing a live database would drop this process's locks on it.
func isDatabase(path string) (bool, error) {
	if !isFile(path) {
		return false, nil
	}
	for _, journal := range []string{path + "-wal", path + "-journal"} {
		if found, err := isJournal(journal); found || err != nil {
			return found, err
		}
	}
	start, err := startOf(path, len(databaseMagic))
	return start == databaseMagic, err
}

// isJournal allows for a new one, which is empty or starts with zeros until it is synced.
func isJournal(path string) (bool, error) {
	if !isFile(path) {
		return false, nil
	}
	start, err := startOf(path, 4)
	return start == "" || start == "\x00\x00\x00\x00" || startsJournal(start), err
}

func startsJournal(content string) bool {
	return slices.ContainsFunc(journalMagics, func(magic string) bool { return strings.HasPrefix(content, magic) })
}

// holdsSecretKeys parses no JSON, so that a damaged key file counts too. Without its zero bytes,
// ASCII reads the same in UTF-8, UTF-16 and UTF-32.
func holdsSecretKeys(content string) bool {
	return secretKeys.MatchString(asciiEscape.ReplaceAllStringFunc(strings.ReplaceAll(content, "\x00", ""), unescape))
}

func unescape(escape string) string {
	character, _ := strconv.Unquote(`"` + escape + `"`)
	return character
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func startOf(path string, size int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(size)))
	return string(start), err
}
