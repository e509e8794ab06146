package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	"github.com/tablewright/tablewright/clients/go/internal/signed"
)

// role is what a file is for.
type role struct {
	// name is what page.js calls it.
	name string
	// use and content finish "cannot use it as" and "it holds".
	use, content string
}

var (
	asRecord     = role{"record", "a record", "a record"}
	asPublicKeys = role{"publicKeys", "public keys", "the server's public keys"}
	asReceipts   = role{"receipts", "a receipt", "receipts"}
	asPlayerKey  = role{"playerKey", "a player's key", "a player's secret key"}
)

var roleOfFormat = map[string]role{
	formats.RecordFormat:     asRecord,
	formats.PublicKeysFormat: asPublicKeys,
	formats.ReceiptFormat:    asReceipts,
	signed.KeyFormat:         asPlayerKey,
}

// RoleOf names what a file is for, or says "unknown". It goes by the first JSON object, so a record never
// passes for public keys, though it lists some.
func RoleOf(file io.Reader) string {
	fields := firstObject(file)
	format, isNamed := fields["format"].(string)
	switch {
	case fields == nil || isNamed:
		return cmp.Or(roleOfFormat[format].name, "unknown")
	case fields["keys"] != nil:
		return asPublicKeys.name // A reply of the API, as any other file with no format may be.
	}
	return asReceipts.name
}

// check refuses a file that starts by saying that it has another role.
func (r role) check(file *bufio.Reader) error {
	start, _ := file.Peek(file.Size()) // Whoever reads the file meets the same error.
	format, _ := firstObject(bytes.NewReader(start))["format"].(string)
	if stated, isKnown := roleOfFormat[format]; isKnown && stated != r {
		return errors.New("it holds " + stated.content)
	}
	return nil
}

// firstObject is nil unless the file starts with a whole JSON object.
func firstObject(file io.Reader) (fields map[string]any) {
	if json.NewDecoder(formats.Text(file)).Decode(&fields) != nil {
		return nil
	}
	return fields
}
