package record

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	tablewright "github.com/tablewright/tablewright/clients/go"
	"github.com/tablewright/tablewright/clients/go/internal/formats"
	"github.com/tablewright/tablewright/clients/go/internal/testserver"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

var (
	operatorKey = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, 32))
	otherKey    = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{2}, 32))
)

func public(key ed25519.PrivateKey) *pb.PublicKey {
	half := key.Public().(ed25519.PublicKey)
	return &pb.PublicKey{KeyId: keyID(half), PublicKey: half}
}

func pinned(receipts ...*pb.Receipt) Trust {
	return Trust{[]*pb.PublicKey{public(operatorKey)}, receipts}
}

// withSeveralPlays stands for a ruleset's name in these tests: Ginny-O under that table rule.
const withSeveralPlays = "ginny-o with several_plays"

// play has the real server referee the opening, then its own hints, and verifies the record.
func play(t *testing.T, ruleset string, players int32, opening ...string) *Game {
	t.Helper()
	client, ctx := testserver.Connect(t), t.Context()
	request := &pb.CreateGameRequest{Ruleset: ruleset, PlayerCount: players}
	if ruleset == withSeveralPlays {
		request.Ruleset, request.TableRules = "ginny-o", map[string]string{"several_plays": "true"}
	}
	if ruleset == "pepper" && players == 3 {
		request.Event = "spring league"
	}
	game := must(client.CreateGame(ctx, request))
	receipts := []*pb.Receipt{game.Receipt()}
	for _, action := range opening {
		must(game.Apply(ctx, tablewright.Text(action)))
	}
	for !game.Over() {
		receipts = append(receipts, must(game.Apply(ctx, must(game.Suggest(ctx)))).Receipt)
	}
	verified, err := Verify(bytes.NewReader(must(game.Record(ctx))), Trust{must(client.PublicKeys(ctx)), receipts})
	if err != nil {
		t.Fatal(err)
	}
	if !verified.Finished || verified.ID != game.ID() || len(verified.Entries) != int(game.Update().Position)+1 {
		t.Fatalf("the record of %v has %d entries", game, len(verified.Entries))
	}
	if verified.Proof == nil || !verified.Proof.SignerPinned {
		t.Fatalf("the record of %v has the proof %+v", game, verified.Proof)
	}
	return verified
}

var played = map[string]*Game{}

// history is a copy, to tamper with, of the entries of a real game for two.
func history(t *testing.T, ruleset string) (entries []*pb.Entry) {
	if played[ruleset] == nil {
		played[ruleset] = play(t, ruleset, 2)
	}
	for _, entry := range played[ruleset].Entries {
		entries = append(entries, proto.CloneOf(entry))
	}
	return entries
}

// sign chains the entries afresh, as a key's holder could. The keys take turns.
func sign(entries []*pb.Entry, keys ...ed25519.PrivateKey) *recordFile {
	file := &recordFile{gameID: entries[0].GameId, finished: endsGame(entries[len(entries)-1])}
	var previous []byte
	for position, entry := range entries {
		key := keys[position%len(keys)]
		entry.Position, entry.PreviousHash, entry.KeyId = int32(position), previous, public(key).KeyId
		file.links = append(file.links, link{Entry: must(proto.MarshalOptions{Deterministic: true}.Marshal(entry))})
		signed := &file.links[position]
		signed.Signature = ed25519.Sign(key, signedMessage(receiptOf(file, entry)))
		previous = hash(signed.Entry, signed.Signature)
	}
	return file
}

func receiptOf(file *recordFile, entry *pb.Entry) *pb.Receipt {
	return file.links[entry.GetPosition()].receipt(entry)
}

func verify(file *recordFile, trust Trust) (*Game, error) {
	first := firstLine{formats.FromPublicKeys([]*pb.PublicKey{public(operatorKey), public(otherKey)}), file.gameID, &file.finished, file.proof}
	first.Format = formats.RecordFormat
	var text bytes.Buffer
	lines := json.NewEncoder(&text)
	lines.Encode(first)
	for _, link := range file.links {
		lines.Encode(link)
	}
	text.WriteString(`{"end": "tablewright-record"}`)
	return Verify(&text, trust)
}

func wantFinding(t *testing.T, file *recordFile, trust Trust, cause Cause, position int) {
	t.Helper()
	_, err := verify(file, trust)
	if found, ok := errors.AsType[*Finding](err); !ok || found.Cause != cause || int(found.Position) != position {
		t.Errorf("got %v, want %s at position %d", err, cause, position)
	}
}

func TestRealRecordsAreSoundAtEveryPlayerCount(t *testing.T) {
	for players := int32(2); players <= 4; players++ {
		t.Run(fmt.Sprint(players), func(t *testing.T) {
			play(t, "pepper", players, slices.Repeat([]string{"pass"}, int(players))...)
			play(t, "ginny-o", players)
			for _, ruleset := range []string{"pepper", "ginny-o"} {
				play(t, ruleset, players, "resign")
				play(t, ruleset, players, "abort")
			}
		})
	}
}

// These seeds also reach what a few real games may miss, such as ties for Ginny-O's first turn.
func TestOpeningsAgreeWithTheServerForSeedsOfEveryLength(t *testing.T) {
	client := testserver.Connect(t)
	for length := range longestSeed + 1 {
		seed := bytes.Repeat([]byte{byte(length)}, length)
		for _, ruleset := range []string{"pepper", "ginny-o"} {
			game := must(client.CreateGame(t.Context(), &pb.CreateGameRequest{
				Ruleset: ruleset, PlayerCount: int32(2 + length%3), Open: &pb.OpenStart{Chance: &pb.OpenStart_Seed{Seed: seed}},
			}))
			if err := (chance{seed: seed}).verifyDeals(newTable(game.Setup()), []*pb.Entry{{Events: game.Update().Events}}, nil); err != nil {
				t.Errorf("%s, seed %x: %v", ruleset, seed, err)
			}
		}
	}
}

func TestChangingAnySignedByteIsFoundAtItsEntry(t *testing.T) {
	file := must(readRecord(strings.NewReader(docsRecord(t))))
	for position, link := range file.links {
		for _, signed := range [][]byte{link.Entry, link.Signature} {
			for i := range signed {
				signed[i] ^= 1
				_, err := verify(file, Trust{})
				if found, ok := errors.AsType[*Finding](err); !ok || int(found.Position) != position {
					t.Fatalf("entry %d, byte %d: got %v", position, i, err)
				}
				signed[i] ^= 1
			}
		}
	}
	must(verify(file, docsTrust(t)))
}

func TestEntriesOutOfPlaceBreakTheChain(t *testing.T) {
	file, other := sign(history(t, "pepper"), operatorKey), sign(history(t, "ginny-o"), operatorKey)
	links, last := file.links, len(file.links)-1
	for _, file.links = range [][]link{
		slices.Concat(links[:5], links[6:]),
		slices.Concat(links[:5], links[4:]),
		slices.Concat(links[:5], links[6:7], links[5:6], links[7:]),
		slices.Concat(links[:5], other.links[5:6], links[6:]),
	} {
		wantFinding(t, file, pinned(), BrokenChain, 5)
	}
	file.links = links[:last]
	wantFinding(t, file, pinned(), BrokenChain, last)

	entries := history(t, "pepper")
	wantFinding(t, sign(append(entries, proto.CloneOf(entries[last])), operatorKey), pinned(), BrokenChain, last+1)
}

func TestAHistoryRehashedWithoutTheKeyIsFoundWhereItChanges(t *testing.T) {
	entries := history(t, "pepper")
	file := sign(entries, operatorKey)
	entries[5].Scores[0] += 10
	for position := 5; position < len(entries); position++ {
		entries[position].PreviousHash = hash(file.links[position-1].Entry, file.links[position-1].Signature)
		file.links[position].Entry = must(proto.Marshal(entries[position]))
	}
	wantFinding(t, file, pinned(), BadSignature, 5)
}

func TestOnlyAPinnedKeyExposesAnotherSigner(t *testing.T) {
	file := sign(history(t, "pepper"), otherKey)
	wantFinding(t, file, pinned(), UnknownSigner, 0)
	if must(verify(file, Trust{})).SignerPinned {
		t.Fatal("the signer counts as pinned")
	}
}

func TestThePinnedLastKeyVouchesForEarlierKeys(t *testing.T) {
	entries := history(t, "pepper")
	keys := append(slices.Repeat([]ed25519.PrivateKey{otherKey}, len(entries)-1), operatorKey)
	if _, err := verify(sign(entries, keys...), pinned()); err != nil {
		t.Fatal(err)
	}
}

func TestAnotherSeedBreaksTheCommitment(t *testing.T) {
	for _, seed := range [][]byte{nil, docsSeed} {
		entries := history(t, "pepper")
		entries[len(entries)-1].Seed = seed
		wantFinding(t, sign(entries, operatorKey), pinned(), BrokenCommitment, len(entries)-1)
	}
}

func TestEverySignedDealOrDrawMustFollowTheCommitment(t *testing.T) {
	for _, ruleset := range []string{"pepper", "ginny-o", withSeveralPlays} {
		for position, entry := range history(t, ruleset) {
			for index, event := range entry.Events {
				if !isChance(event) {
					continue
				}
				stacked, dropped := history(t, ruleset), history(t, ruleset)
				stack(stacked[position].Events[index])
				dropped[position].Events = slices.Delete(dropped[position].Events, index, index+1)
				wantFinding(t, sign(stacked, operatorKey), pinned(), WrongChance, position)
				wantFinding(t, sign(dropped, operatorKey), pinned(), WrongChance, position)
			}
		}
	}
}

func stack(event *pb.Event) {
	switch kind := event.GetGinnyO().GetKind().(type) {
	case *pb.GinnyOEvent_FirstChosen:
		kind.FirstChosen.Seat ^= 1
	case *pb.GinnyOEvent_RackDrawn:
		kind.RackDrawn.Tiles[6] = kind.RackDrawn.Tiles[6]%pb.Card_CARD_JOKER + 1
	case *pb.GinnyOEvent_Drew:
		kind.Drew.Tiles[0] = kind.Drew.Tiles[0]%pb.Card_CARD_JOKER + 1
	default:
		slices.Reverse(event.GetPepper().GetDealt().Hands)
	}
}

func TestASeatCannotPlayACardThatWasDealtToAnother(t *testing.T) {
	entries := history(t, "pepper")
	lead := slices.IndexFunc(entries, func(entry *pb.Entry) bool { return entry.GetAction().GetPepper().GetPlay() != 0 })
	entries[lead].Action = entries[lead+1].Action
	wantFinding(t, sign(entries, operatorKey), pinned(), WrongChance, lead)
}

func TestAReceiptExposesTheKeysHolder(t *testing.T) {
	entries := history(t, "pepper")
	trust := pinned(receiptOf(sign(entries, operatorKey), entries[9]))

	short := sign(entries[:9], operatorKey)
	if must(verify(short, pinned())).Finished {
		t.Error("a game cut short counts as finished")
	}
	wantFinding(t, short, trust, ReceiptMismatch, 9)

	entries[3].Note = "rewritten"
	must(verify(sign(entries, operatorKey), pinned()))
	wantFinding(t, sign(entries, operatorKey), trust, ReceiptMismatch, 9)
}

func TestAForgedOrForeignReceiptIsNoEvidence(t *testing.T) {
	entries, foreign := history(t, "pepper"), history(t, "ginny-o")
	untrusted := receiptOf(sign(entries, otherKey), entries[9])
	file := sign(entries, operatorKey)
	forged := receiptOf(file, entries[9])
	forged.Digest[0] ^= 1
	for _, receipt := range []*pb.Receipt{untrusted, forged, receiptOf(sign(foreign, operatorKey), foreign[1]), nil} {
		if _, err := verify(file, pinned(receipt)); !errors.Is(err, ErrBadReceipt) {
			t.Errorf("got %v", err)
		}
	}
}

func TestNoEventFollowsTheEnd(t *testing.T) {
	entries := history(t, "pepper")
	entries[5].Events = slices.Insert(entries[5].Events, 0, &pb.Event{Kind: &pb.Event_Ended{Ended: &pb.Outcome{}}})
	wantFinding(t, sign(entries, operatorKey), pinned(), MalformedEntry, 5)
}

func TestATrueEntryLaterInTheFileDoesNotVouchForAForgedOne(t *testing.T) {
	entries := history(t, "pepper")
	last := len(entries) - 1
	file := sign(entries, operatorKey)
	genuine := file.links[last]
	entries[last].Scores[0] += 10
	forged := link{must(proto.Marshal(entries[last])), genuine.Signature}
	file.links = append(file.links[:last], forged, genuine)
	wantFinding(t, file, pinned(), BadSignature, last)
}
