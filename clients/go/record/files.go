package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Both are far above what a server writes, and bound the memory that a foreign file can take.
const (
	longestLine   = 4 << 20
	largestRecord = 256 << 20
)

var (
	gameID    = regexp.MustCompile(`^[0-9a-f]{32}$`)
	fieldName = regexp.MustCompile(`^[a-z_]+$`)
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
	if err := json.Unmarshal(text, &fields); err != nil {
		return err
	}
	maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return !fieldName.MatchString(name) })
	exact, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return json.Unmarshal(exact, into)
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
}

type firstLine struct {
	formats.PublicKeys
	GameID   string `json:"game_id"`
	Finished *bool  `json:"finished"`
}

type link struct {
	Entry     formats.Bytes `json:"entry"`
	Signature formats.Bytes `json:"signature"`
}

type laterLine struct {
	link
	End string `json:"end"`
}

func readRecord(record io.Reader) (file *recordFile, err error) {
	limited := &io.LimitedReader{R: record, N: largestRecord}
	lines := bufio.NewScanner(limited)
	lines.Buffer(nil, longestLine)
	ended := false
	for number := 1; lines.Scan(); number++ {
		switch text := bytes.TrimSpace(lines.Bytes()); {
		case limited.N == 0:
			err = unreadable(fmt.Errorf("the file is larger than %d MiB", largestRecord>>20))
		case len(text) == 0:
		case file == nil:
			file, err = readFirstLine(text)
		case ended:
			err = unreadable(errors.New("there is more after the record's end"))
		default:
			ended, err = file.readLaterLine(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%w (line %d)", err, number)
		}
	}
	switch {
	case lines.Err() != nil:
		return nil, unreadable(lines.Err())
	case file == nil:
		return nil, unreadable(errors.New("the file is empty"))
	case !ended:
		return nil, unreadable(errors.New("the record is cut off"))
	case len(file.links) == 0:
		return nil, unreadable(errors.New("the record holds no entry"))
	}
	return file, nil
}

func readFirstLine(text []byte) (*recordFile, error) {
	var line firstLine
	if err := parse(text, &line, formats.RecordFormat); err != nil {
		return nil, err
	}
	if !gameID.MatchString(line.GameID) || line.Finished == nil {
		return nil, unreadable(errors.New(`"game_id" or "finished" is missing or malformed`))
	}
	keys, err := newKeyring(toMessages(line.Keys))
	return &recordFile{gameID: line.GameID, finished: *line.Finished, keys: keys}, err
}

func (file *recordFile) readLaterLine(text []byte) (ended bool, err error) {
	var line laterLine
	switch err := unmarshalExactly(text, &line); {
	case err != nil:
		return false, unreadable(err)
	case line.Entry != nil && line.Signature != nil:
		file.links = append(file.links, line.link)
		return false, nil
	case line.Entry == nil && line.End == formats.RecordFormat:
		return true, nil
	}
	return false, unreadable(errors.New("expected a signed entry or the record's end"))
}
