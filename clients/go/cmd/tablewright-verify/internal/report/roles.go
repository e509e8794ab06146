package report

import (
	"encoding/json"
	"io"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	"github.com/tablewright/tablewright/clients/go/internal/signed"
)

// Role is what a file is for.
type Role string

// The roles.
const (
	Record     Role = "record"
	PublicKeys Role = "publicKeys"
	Receipts   Role = "receipts"
	PlayerKey  Role = "playerKey"
	// Unknown is a file of some other kind.
	Unknown Role = "unknown"
)

var roleOfFormat = map[string]Role{
	formats.RecordFormat:     Record,
	formats.PublicKeysFormat: PublicKeys,
	formats.ReceiptFormat:    Receipts,
	signed.KeyFormat:         PlayerKey,
}

// RoleOf goes by a file's first JSON object. So a record never passes for public keys, though it lists some.
func RoleOf(file io.Reader) Role {
	var fields map[string]any
	if json.NewDecoder(formats.Text(file)).Decode(&fields) != nil {
		return Unknown
	}
	format, isNamed := fields["format"].(string)
	switch role, isKnown := roleOfFormat[format]; {
	case isKnown:
		return role
	case isNamed:
		return Unknown
	case fields["keys"] != nil:
		return PublicKeys // A reply of the API, as any other file with no format may be.
	}
	return Receipts
}
