package record

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The vectors are read from the docs themselves, so that a slip there fails here.

var docsSeed = must(hex.DecodeString("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"))

var byMove, byDeal = chance{seed: docsSeed}, chance{seed: docsSeed, byDeal: true}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inDocs returns the groups of every match.
func inDocs(t *testing.T, page, pattern string) (matches [][]string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(must(os.ReadFile("../../../docs/"+page)), -1) {
		matches = append(matches, strings.Split(string(bytes.Join(match[1:], []byte{0})), "\x00"))
	}
	if matches == nil {
		t.Fatalf("%s has nothing like %s", page, pattern)
	}
	return matches
}

func docsRecord(t *testing.T) string { return inDocs(t, "records.md", "(?s)```jsonl\n(.*?)```")[0][0] }

func docsTrust(t *testing.T) Trust {
	keys := inDocs(t, "records.md", `(\{"format": "tablewright-public-keys".*)`)[0][0]
	receipt := inDocs(t, "records.md", `(\{"format": "tablewright-receipt".*)`)[0][0]
	return Trust{must(ReadPublicKeys(strings.NewReader(keys))), []*pb.Receipt{must(ReadReceipt(strings.NewReader(receipt)))}}
}

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func notation(cards []pb.Card) string {
	return strings.NewReplacer("CARD_JOKER", "JK", "CARD_", "", "[", "", "]", "").Replace(fmt.Sprint(cards))
}

func TestTheStreamGivesTheDocsBlocksAndNumbers(t *testing.T) {
	for _, row := range inDocs(t, "records.md", "`([pd])` (\\d+), block (\\d+) \\| `(\\w+)`") {
		count := must(strconv.Atoi(row[1]))
		from, words := byMove.stream(count, 99), ""
		if row[0] == "d" {
			from = byDeal.stream(99, count)
		}
		for range 8 * (must(strconv.Atoi(row[2])) + 1) {
			words += fmt.Sprintf("%08x", from.word())
		}
		wantEqual(t, words[len(words)-64:], row[3])
	}
	for _, row := range inDocs(t, "records.md", "(\\d+) \\| `below\\((\\d+)\\)` \\| ([\\d ]+)") {
		from := byMove.stream(must(strconv.Atoi(row[0])), 0)
		for want := range strings.FieldsSeq(row[2]) {
			wantEqual(t, fmt.Sprint(from.below(must(strconv.ParseUint(row[1], 10, 64)))), want)
		}
	}
}

func TestPepperIsDealtAsInTheDocs(t *testing.T) {
	thrownIn := &pb.Entry{Events: []*pb.Event{{Kind: &pb.Event_Pepper{Pepper: &pb.PepperEvent{
		Kind: &pb.PepperEvent_ThrownIn_{ThrownIn: &pb.PepperEvent_ThrownIn{}},
	}}}}}
	for _, row := range inDocs(t, "records.md", "\\| (\\d) \\| (\\d+) \\| (\\d) \\| (`.*`) \\|") {
		table := pepperTable{players: must(strconv.Atoi(row[0]))}
		events := table.start(byMove.stream(0, 0))
		if position := must(strconv.Atoi(row[1])); position > 0 {
			events, _ = table.follow(thrownIn, byMove.stream(position, 1))
		}
		dealt := events[0].GetPepper().GetDealt()
		got := fmt.Sprint(dealt.Dealer)
		for _, hand := range dealt.Hands {
			got += " `" + notation(hand.Cards) + "`"
		}
		wantEqual(t, got, row[2]+" "+row[3])
	}
}

func TestGinnyOOpensAsInTheDocs(t *testing.T) {
	names := []string{"North", "South"}
	events := (&ginnyOTable{players: 2}).start(chance{seed: []byte("example")}.stream(0, 0))
	drew := events[3].GetGinnyO().GetDrew()
	got := fmt.Sprintf("first %s\nrack North %s\nrack South %s\n%s draw %s\n",
		names[events[0].GetGinnyO().GetFirstChosen().Seat],
		notation(events[1].GetGinnyO().GetRackDrawn().Tiles), notation(events[2].GetGinnyO().GetRackDrawn().Tiles),
		names[drew.Seat], notation(drew.Tiles))
	wantEqual(t, got, inDocs(t, "ginny-o.md", "(?s)`example` as the seed.*?```\\w*\n(.*?)```")[0][0])
}

func TestTheDocsRecordIsSoundAndHasTheirHashes(t *testing.T) {
	trust := docsTrust(t)
	game := must(Verify(strings.NewReader(docsRecord(t)), trust))
	if !game.Finished || !game.SignerPinned || len(game.Entries) != 2 {
		t.Fatalf("got %+v", game)
	}
	links := must(readRecord(strings.NewReader(docsRecord(t)))).links
	for name, value := range map[string][]byte{
		"commitment":       byMove.commitment(),
		"entry 0, digest":  hash(links[0].Entry),
		"entry 0, hash":    hash(links[0].Entry, links[0].Signature),
		"entry 1, digest":  hash(links[1].Entry),
		"entry 1, message": signedMessage(trust.Receipts[0]),
	} {
		wantEqual(t, hex.EncodeToString(value), inDocs(t, "records.md", "\\| "+name+" \\| `(\\w+)`")[0][0])
	}
}

func TestTheClocksRunAsInTheDocs(t *testing.T) {
	entries := []*pb.Entry{creation(`clock {move_ms: 1000 bank_ms: 5000 increment_ms: 200}`)}
	m, _ := newMatch(entries[0])
	rows := inDocs(t, "records.md", "\\| (\\d+) \\| `(\\w+)` \\|(.*)\\| `(\\w+) ?(.*)` \\| (\\d+ \\| .* \\|.*)\\|")
	for i, row := range rows {
		action := "pepper {}"
		if _, isTable := permits[deed(row[3])]; isTable && row[4] != "" {
			action = fmt.Sprintf("table {%s {time_ms: %s}}", row[3], row[4])
		} else if isTable {
			action = fmt.Sprintf("table {%s {}}", row[3])
		}
		entries = append(entries, entryOf(must(strconv.Atoi(row[0])), row[1], strings.TrimSpace(row[2]), action))
		entries[i+1].Position = int32(i + 1)
	}
	movers := findMovers(entries)
	for i, row := range rows {
		if found := m.take(entries[i+1], entries[i], movers[i+1]); found != nil {
			t.Fatal(found)
		}
		got := fmt.Sprintf("%d | %d %d | ", m.clock.spent, m.clock.banks[0], m.clock.banks[1])
		for number, seat := range m.seats {
			if seat.away {
				got += fmt.Sprint(number, " ")
			}
		}
		wantEqual(t, got, row[5])
	}
}
