package record

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

func isPlay(entry *pb.Entry) bool { return entry.GetAction().GetGinnyO().GetPlay() != nil }

func isDone(entry *pb.Entry) bool { return entry.GetAction().GetGinnyO().GetDone() != nil }

func TestRealRecordsOfSeveralPlaysAreSound(t *testing.T) {
	// Chance decides whether the bot finds two plays in one turn, so more games may be needed.
	sawTwoPlays := false
	for game := int32(0); game < 3 || !sawTwoPlays; game++ {
		if game == 30 {
			t.Fatal("no turn had two plays")
		}
		entries := play(t, withSeveralPlays, 2+game%3).Entries
		if !slices.Equal(entries[0].Needs, []string{"deal_streams", "several_plays"}) {
			t.Fatalf("the first entry needs %q", entries[0].Needs)
		}
		for position := 1; position < len(entries); position++ {
			sawTwoPlays = sawTwoPlays || isPlay(entries[position-1]) && isPlay(entries[position])
		}
	}
}

func TestASeatDrawsOnlyOnceItIsDone(t *testing.T) {
	entries := history(t, withSeveralPlays)
	done := slices.IndexFunc(entries, isDone)
	refill := slices.IndexFunc(entries[done].Events, isChance)
	entries[done-1].Events = append(entries[done-1].Events, entries[done].Events[refill])
	entries[done].Events = slices.Delete(entries[done].Events, refill, refill+1)
	wantFinding(t, sign(entries, operatorKey), pinned(), WrongChance, done-1)
}

func TestTheTurnDoesNotPassWithoutDone(t *testing.T) {
	entries := history(t, withSeveralPlays)
	done := slices.IndexFunc(entries, isDone)
	entries[done].Seat = proto.Int32(1 - entries[done].GetSeat())
	wantFinding(t, sign(entries, operatorKey), pinned(), WrongChance, done)
}

func TestTheRuleCannotBeAddedOrDroppedAfterwards(t *testing.T) {
	added, dropped := history(t, "ginny-o"), history(t, withSeveralPlays)
	added[0].Setup.TableRules["several_plays"], added[0].Needs = "true", []string{"deal_streams", "several_plays"}
	delete(dropped[0].Setup.TableRules, "several_plays")
	dropped[0].Needs = []string{"deal_streams"}
	for _, entries := range [][]*pb.Entry{added, dropped} {
		wantFinding(t, sign(entries, operatorKey), pinned(), WrongChance, slices.IndexFunc(entries, isPlay))
	}
}

func TestOnlyTheFirstEntryNamesItsFeaturesInOrderAndOnce(t *testing.T) {
	for _, wrong := range []struct {
		ruleset  string
		position int
		needs    []string
	}{
		{withSeveralPlays, 0, []string{"deal_streams"}},
		{withSeveralPlays, 0, []string{"deal_streams", "several_plays", "several_plays"}},
		{withSeveralPlays, 0, []string{"several_plays", "deal_streams"}},
		{withSeveralPlays, 3, []string{"several_plays"}},
		{"ginny-o", 0, []string{"deal_streams", "several_plays"}},
		{"pepper", 0, []string{"deal_streams", "plugins"}},
		{"pepper", 0, []string{"deal_streams", "deal_streams"}},
		{"pepper", 3, []string{"deal_streams"}},
	} {
		entries := history(t, wrong.ruleset)
		entries[wrong.position].Needs = wrong.needs
		for _, finishedOrRunning := range [][]*pb.Entry{entries, entries[:9]} {
			wantFinding(t, sign(finishedOrRunning, operatorKey), pinned(), MalformedEntry, wrong.position)
		}
	}
}
