// Verdicts prints a line of JSON for each record that it is given, for the tests that compare package
// record with `tablewright audit`. The line is null for a sound record, and otherwise its finding.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"

	"github.com/tablewright/tablewright/clients/go/record"
)

func main() {
	lines := json.NewEncoder(os.Stdout)
	for _, path := range os.Args[1:] {
		text, err := os.ReadFile(path)
		if err == nil {
			_, err = record.Verify(bytes.NewReader(text), record.Trust{})
		}
		found, isFinding := errors.AsType[*record.Finding](err)
		if err != nil && !isFinding {
			log.Fatalf("%s: %v", path, err)
		}
		if err := lines.Encode(found); err != nil {
			log.Fatal(err)
		}
	}
}
