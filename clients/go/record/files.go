package record

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strings"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// These are far above what a server writes, and bound the memory that a foreign file can take.
const (
	longestLine     = 4 << 20
	largestRecord   = 256 << 20
	largestReceipts = 64 << 20
	mostEntries     = 200_000
)

var (
	gameID    = regexp.MustCompile(`^[0-9a-f]{32}$`)
	fieldName = regexp.MustCompile(`^[a-z_]+$`)
)

var (
	errCutOff = unreadable(errors.New("the record is cut off: its end line is lost"))
	// It quotes nothing, since a file that is given by mistake may be a secret.
	errNoObject = errors.New("expected a whole JSON object")
)

type document interface{ Check(format string) error }

func parse(text []byte, into document, format string) error {
	err := unmarshalExactly(text, into)
	if err == nil {
		err = into.Check(format)
	}
	if err != nil {
		return unreadable(err)
	}
	return nil
}

// unmarshalExactly tells names apart by case. Package json alone would let "Entry" stand in for
// "entry", and so have us check other bytes than those that every other reader shows.
func unmarshalExactly(text []byte, into any) error {
	var fields map[string]json.RawMessage
	if json.Unmarshal(text, &fields) != nil {
		return errNoObject
	}
	maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return !fieldName.MatchString(name) })
	exact, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	err = json.Unmarshal(exact, into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("its %q is of the wrong type", mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:])
	}
	return err
}

func toMessages(keys []formats.PublicKey) (messages []*pb.PublicKey) {
	for _, key := range keys {
		messages = append(messages, &pb.PublicKey{KeyId: key.KeyID, PublicKey: key.PublicKey})
	}
	return messages
}

func unreadable(cause error) error { return fmt.Errorf("%w: %w", ErrUnreadable, cause) }

// recordFile is a record as read: all of it is still a claim.
type recordFile struct {
	gameID   string
	finished bool
	keys     keyring
	links    []link
	// proof is the field "ledger", of any type. A malformed one is a finding, so it is read last.
	proof json.RawMessage
	// falseKey is set if a key is listed under the wrong id.
	falseKey *Finding
	// damage is that, or the first line that is no entry. Such a line has an empty link.
	damage error
}

type firstLine struct {
	formats.PublicKeys
	GameID   string          `json:"game_id"`
	Finished *bool           `json:"finished"`
	Ledger   json.RawMessage `json:"ledger"`
}

type link struct {
	Entry     formats.Bytes `json:"entry"`
	Signature formats.Bytes `json:"signature"`
}

type laterLine struct {
	link
	End    string `json:"end"`
	Format string `json:"format"`
}

// readRecord takes a file of just one record, with no line that is damaged.
func readRecord(record io.Reader) (*recordFile, error) {
	reader := newRecordReader(record)
	switch file, err := reader.next(); {
	case err != nil:
		return nil, err
	case file.damage != nil:
		return nil, file.damage
	case len(file.links) == 0:
		return nil, unreadable(errors.New("the record holds no entry"))
	case reader.line() != nil || reader.err() != nil:
		return nil, reader.at(unreadable(errors.New("there is more after the record's end")))
	default:
		return file, nil
	}
}

// recordReader reads the records of a file, one after another.
type recordReader struct {
	limited *io.LimitedReader
	lines   *bufio.Scanner
	number  int
	records int
}

func newRecordReader(file io.Reader) *recordReader {
	limited := &io.LimitedReader{R: formats.Text(file), N: largestRecord}
	lines := bufio.NewScanner(limited)
	lines.Buffer(nil, longestLine)
	return &recordReader{limited: limited, lines: lines}
}

// line is the next that is not blank, or nil. Joining files can leave a byte order mark at the start of any.
func (r *recordReader) line() []byte {
	for r.limited.N > 0 && r.lines.Scan() {
		r.number++
		if text := bytes.Trim(r.lines.Bytes(), "\ufeff \t\r"); len(text) > 0 {
			return text
		}
	}
	return nil
}

// err says why there is no more to read, unless the file has ended.
func (r *recordReader) err() error {
	switch {
	case r.limited.N == 0:
		return unreadable(fmt.Errorf("a record has at most %d MiB", largestRecord>>20))
	case errors.Is(r.lines.Err(), bufio.ErrTooLong):
		return unreadable(fmt.Errorf("line %d is too long for a record", r.number+1))
	case r.lines.Err() != nil:
		return unreadable(r.lines.Err())
	}
	return nil
}

func (r *recordReader) at(err error) error { return fmt.Errorf("%w (line %d)", err, r.number) }

// next gives [io.EOF] after the last record.
func (r *recordReader) next() (*recordFile, error) {
	text := r.line()
	switch {
	case text == nil && r.records == 0:
		return nil, cmp.Or(r.err(), unreadable(errors.New("the file is empty")))
	case text == nil:
		return nil, cmp.Or(r.err(), io.EOF)
	}
	r.limited.N, r.records = largestRecord, r.records+1
	file, err := readFirstLine(text)
	if err != nil {
		return nil, r.at(err)
	}
	for text = r.line(); text != nil && len(file.links) < mostEntries; text = r.line() {
		var line laterLine
		switch err := unmarshalExactly(text, &line); {
		case err == nil && line.Entry != nil && line.Signature != nil:
			file.links = append(file.links, line.link)
		case err == nil && line.Entry == nil && line.End == formats.RecordFormat:
			return file, nil
		case line.Format == formats.RecordFormat:
			return nil, r.at(errCutOff)
		default:
			err = cmp.Or(err, errors.New("expected a signed entry or the record's end"))
			file.links, file.damage = append(file.links, link{}), cmp.Or(file.damage, r.at(unreadable(err)))
		}
	}
	if text != nil {
		return nil, unreadable(fmt.Errorf("a record has fewer than %d entries", mostEntries))
	}
	return nil, cmp.Or(r.err(), r.at(errCutOff))
}

func readFirstLine(text []byte) (*recordFile, error) {
	var line firstLine
	if err := parse(text, &line, formats.RecordFormat); err != nil {
		return nil, err
	}
	if !gameID.MatchString(line.GameID) || line.Finished == nil {
		return nil, unreadable(errors.New(`"game_id" or "finished" is missing or malformed`))
	}
	file := &recordFile{gameID: line.GameID, finished: *line.Finished, keys: keyring{}, proof: line.Ledger}
	for _, key := range toMessages(line.Keys) {
		ring, err := newKeyring([]*pb.PublicKey{key})
		if err != nil {
			file.damage, file.falseKey = err, finding(0, wrongKeyID, "key %.16q does not match its id", key.GetKeyId())
		}
		maps.Copy(file.keys, ring)
	}
	return file, nil
}
