package record

import (
	"fmt"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// tests/clients/go/test_go_verifier.py compares this package with `tablewright audit` on random tables.
// These are the cases that chance seldom reaches, in entries that hold only what a match reads.

func parseEntry(format string, values ...any) *pb.Entry {
	entry := &pb.Entry{}
	return must(entry, prototext.Unmarshal(fmt.Appendf(nil, format, values...), entry))
}

// creation is for two players, at time 0.
func creation(setup string) *pb.Entry {
	return parseEntry(`commitment: "%032d" setup {ruleset: "pepper" players: ["N", "S"] %s}`, 0, setup)
}

func entryOf(time int, sender, seat, action string) *pb.Entry {
	if seat != "" {
		seat = "seat: " + seat
	}
	return parseEntry("time_ms: %d sender: SENDER_%s %s action {%s}", time, sender, seat, action)
}

// wantLast checks that the last entry is the first at fault or, with no cause, that none is.
func wantLast(t *testing.T, cause Cause, entries ...*pb.Entry) {
	t.Helper()
	for position, entry := range entries {
		entries[position] = proto.CloneOf(entry)
		entries[position].Position = int32(position)
	}
	_, found := verifyMatch(entries, nil)
	if endsGame(entries[len(entries)-1]) {
		entries[len(entries)-1].Seed = docsSeed
	}
	found = earliest(found, verifyResults(entries, nil, docsSeed))
	if (found == nil) != (cause == "") || found != nil && (found.Cause != cause || int(found.Position) != len(entries)-1) {
		t.Errorf("got %v, want %q at the last of %d entries", found, cause, len(entries))
	}
}

const (
	ginnyOPlay = "ginny_o {play {}}"
	ginnyODone = "ginny_o {done {}}"
)

// severalPlaysFromSeat0 gives each turn 10 ms and then a bank of 20, to which a turn adds 3.
func severalPlaysFromSeat0(entries ...*pb.Entry) []*pb.Entry {
	first := creation(`table_rules {key: "several_plays" value: "true"} clock {move_ms: 10 bank_ms: 20 increment_ms: 3}`)
	first.Setup.Ruleset = "ginny-o"
	first.Events = parseEntry("events {ginny_o {first_chosen {}}}").Events
	return append([]*pb.Entry{first}, entries...)
}

func TestThePlaysOfATurnShareOneFreeTime(t *testing.T) {
	for time, cause := range map[int]Cause{29: EarlyTimeout, 30: ""} {
		wantLast(t, cause, severalPlaysFromSeat0(entryOf(8, "SEAT", "0", ginnyOPlay), entryOf(time, "CLOCK", "0", ginnyODone))...)
	}
}

func TestOnlyTheBotFinishesATurnThatHasTimedOut(t *testing.T) {
	for sender, cause := range map[string]Cause{"BOT": "", "SEAT": ForbiddenAction, "CLOCK": EarlyTimeout} {
		wantLast(t, cause, severalPlaysFromSeat0(entryOf(30, "CLOCK", "0", ginnyOPlay), entryOf(31, sender, "0", ginnyODone))...)
	}
}

func TestATurnThatTheBotFinishesEarnsOneIncrement(t *testing.T) {
	for time, cause := range map[int]Cause{42: EarlyTimeout, 43: ""} {
		wantLast(t, cause, severalPlaysFromSeat0(
			entryOf(30, "CLOCK", "0", ginnyOPlay), entryOf(30, "BOT", "0", ginnyOPlay), entryOf(30, "BOT", "0", ginnyODone),
			entryOf(30, "SEAT", "1", "ginny_o {pass_turn {}}"), entryOf(time, "CLOCK", "0", ginnyOPlay),
		)...)
	}
}

func TestGinnyOsMoverIsKnownWithoutItsMove(t *testing.T) {
	wantLast(t, EarlyTimeout, severalPlaysFromSeat0(entryOf(99, "CLOCK", "1", ginnyOPlay))...)
}

func TestOnlyTheHostResignsForABotsSeat(t *testing.T) {
	for sender, cause := range map[string]Cause{"HOST": "", "SEAT": ForbiddenAction} {
		resignation := entryOf(0, sender, "1", "resign {}")
		resignation.Events = parseEntry("events {ended {ending: ENDING_RESIGNED resigned_seat: 1}}").Events
		wantLast(t, cause, creation("bots {seat: 1}"), resignation)
	}
}

func TestAGamesTokensAreReplacedAtMost256Times(t *testing.T) {
	replacement := []*pb.Entry{entryOf(0, "HOST", "", "table {token_replaced {}}")}
	for count, cause := range map[int]Cause{256: "", 257: ForbiddenAction} {
		wantLast(t, cause, append([]*pb.Entry{creation("")}, slices.Repeat(replacement, count)...)...)
	}
}

func TestAnActionMustBeTyped(t *testing.T) {
	for _, action := range []string{"", `text: "pause"`, "table {}"} {
		wantLast(t, MalformedEntry, creation(""), entryOf(0, "HOST", "", action))
	}
}

func TestAMoveMustBeOfTheGameThatIsPlayed(t *testing.T) {
	for _, action := range []string{ginnyODone, `plugin {verb: "pass"}`} {
		wantLast(t, MalformedEntry, creation(""), entryOf(0, "SEAT", "0", action))
	}
}

func TestTheFirstEntryHasNoDeed(t *testing.T) {
	for _, field := range []string{"sender: SENDER_HOST", "seat: 0", "action {}", `note: "x"`} {
		first := creation("")
		proto.Merge(first, parseEntry("%s", field))
		wantLast(t, MalformedEntry, first)
	}
}

func TestAMoveCannotEndTheGameAsAForfeit(t *testing.T) {
	move := entryOf(0, "SEAT", "0", "pepper {}")
	move.Events = parseEntry("events {ended {ending: ENDING_TIMED_OUT resigned_seat: 1}}").Events
	wantLast(t, MalformedEntry, creation(""), move)
}

// New stubs make a new table action known. It must not then be judged by rules that lack it.
func TestEveryTableActionInTheStubsHasAPermit(t *testing.T) {
	arms := (&pb.TableAction{}).ProtoReflect().Descriptor().Fields()
	for i := range arms.Len() {
		if _, ok := permits[deed(arms.Get(i).Name())]; !ok {
			t.Errorf("nobody may send %s", arms.Get(i).Name())
		}
	}
}
