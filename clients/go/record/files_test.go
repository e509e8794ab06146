package record

import (
	"errors"
	"strings"
	"testing"
)

func TestBlankLinesCRLFAndUnknownFieldsAreRead(t *testing.T) {
	typed := strings.NewReplacer("\n", "\r\n\r\n", `{"`, `{"later": [1], "`).Replace(docsRecord(t))
	if game := must(Verify(strings.NewReader(typed), Trust{})); !game.Finished || game.SignerPinned {
		t.Fatalf("got %+v", game)
	}
}

func TestAForeignOrDamagedFileIsUnreadable(t *testing.T) {
	sound := docsRecord(t)
	lines := strings.SplitAfter(sound, "\n")
	for want, text := range map[string]string{
		"is empty":          "\n",
		"whole JSON object": "game pepper\n",
		"format is not":     `{"format": "tablewright-receipt", "version": 1}`,
		"version 2":         strings.Replace(sound, `"version": 1`, `"version": 2`, 1),
		"game_id":           strings.Replace(sound, "aabb", "AABB", 1),
		"match its id":      strings.Replace(sound, `"34750f98`, `"44750f98`, 1),
		"base64":            strings.Replace(sound, `Bw=="`, `Bx=="`, 1),
		"no entry":          lines[0] + lines[3],
		"expected a signed": lines[0] + "{}\n" + lines[3],
		"end line is lost":  strings.Replace(sound, `{"end"`, `{"entry": "AA==", "end"`, 1),
		"more after":        sound + sound,
		"too long":          strings.Repeat("x", longestLine+1),
	} {
		if _, err := Verify(strings.NewReader(text), Trust{}); !errors.Is(err, ErrUnreadable) || errors.Is(err, ErrCannotJudge) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestARecordCutOffAnywhereIsUnreadable(t *testing.T) {
	sound := strings.TrimSpace(docsRecord(t))
	for length := range len(sound) {
		if _, err := Verify(strings.NewReader(sound[:length]), Trust{}); !errors.Is(err, ErrUnreadable) {
			t.Fatalf("at %d bytes: got %v", length, err)
		}
	}
}

func TestANameInAnotherCaseDoesNotStandInForAForgedEntry(t *testing.T) {
	lines := strings.SplitAfter(docsRecord(t), "\n")
	genuine, _, _ := strings.Cut(strings.TrimPrefix(lines[2], `{"entry": `), ",")
	forged := strings.Replace(genuine, "oaGh", "oaGi", 1)
	lines[2] = strings.Replace(lines[2], genuine, forged+`, "Entry": `+genuine, 1)
	_, err := Verify(strings.NewReader(strings.Join(lines, "")), docsTrust(t))
	if found, ok := errors.AsType[*Finding](err); !ok || found.Cause != BadSignature || found.Position != 1 {
		t.Fatal(err)
	}
}
