package tablewright_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	tablewright "github.com/tablewright/tablewright/clients/go"
)

// The example in docs/records.md.
const keyFile = `{"format": "tablewright-player-key", "version": 1,
"public_key": "gTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5Q=", "private_key": "AgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgI="}
`

func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "key.json")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAKeyLoadsAsPeopleSaveIt(t *testing.T) {
	inUTF16 := "\xff\xfe" + strings.Join(strings.Split(keyFile, ""), "\x00") + "\x00"
	for _, text := range []string{keyFile, "\ufeff" + strings.ReplaceAll(keyFile, "\n", "\r\n"), inUTF16} {
		if key := must(tablewright.LoadPlayerKey(fileWith(t, text))); key.Fingerprint() != "6a3803d5f059902a" {
			t.Errorf("got %v from %q", key, text)
		}
	}
}

func TestAFaultInAKeyFileIsNamedAndTheSecretIsNot(t *testing.T) {
	for _, each := range []struct{ old, spoilt, fault string }{
		{"}", "", "not one JSON object"},
		{"player-key", "receipt", "its format"},
		{": 1", ": 2", "version"},
		{"private_key", "Private_Key", `"private_key" is not 32 bytes`},
		{"AgI=", "AgJ=", `"private_key" is not 32 bytes`},
		{"gTl3", "", `"public_key" is not 32 bytes`},
		{"gTl3", "hTl3", "does not belong"},
	} {
		_, err := tablewright.LoadPlayerKey(fileWith(t, strings.Replace(keyFile, each.old, each.spoilt, 1)))
		if err == nil || !strings.Contains(err.Error(), each.fault) || strings.Contains(err.Error(), "AgIC") {
			t.Errorf("got %v, want %q", err, each.fault)
		}
	}
}

func TestASavedKeyIsPrivateAndReplacesNothingElse(t *testing.T) {
	key := must(tablewright.LoadPlayerKey(fileWith(t, keyFile)))
	for _, path := range []string{filepath.Join(t.TempDir(), "new"), fileWith(t, ""), fileWith(t, keyFile)} {
		if err := key.Save(path); err != nil || must(os.Stat(path)).Mode() != 0o600 {
			t.Fatalf("got %v, and the mode %v", err, must(os.Stat(path)).Mode())
		}
		if !bytes.Equal(must(tablewright.LoadPlayerKey(path)).PublicKey(), key.PublicKey()) || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
			t.Fatal("the folder does not hold just this key")
		}
	}
	for _, text := range []string{keyFile, "my notes"} {
		path := fileWith(t, text)
		if tablewright.GeneratePlayerKey().Save(path) == nil || string(must(os.ReadFile(path))) != text {
			t.Errorf("%q is replaced", text)
		}
	}
}

func TestOfKeysThatRaceForOnePathOneIsSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key.json")
	var racing sync.WaitGroup
	var saved atomic.Int32
	for range 8 {
		racing.Go(func() {
			if tablewright.GeneratePlayerKey().Save(path) == nil {
				saved.Add(1)
			}
		})
	}
	if racing.Wait(); saved.Load() != 1 {
		t.Fatalf("%d were told that they are saved", saved.Load())
	}
}

func TestAKeyIsNeverPrinted(t *testing.T) {
	key := must(tablewright.LoadPlayerKey(fileWith(t, keyFile)))
	type holder struct {
		pointer *tablewright.PlayerKey
		value   tablewright.PlayerKey
	}
	var out bytes.Buffer
	for _, value := range []any{key, *key, holder{key, *key}} {
		fmt.Fprintf(&out, "%v %+v %#v %s %x %d %s\n", value, value, value, value, value, value, must(json.Marshal(value)))
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "key", value)
	}
	for _, secret := range []string{"2 2 2", "0x2, 0x2", "020202", "\x02", "AgIC"} {
		if strings.Contains(out.String(), secret) {
			t.Fatalf("%q is in %s", secret, &out)
		}
	}
}
