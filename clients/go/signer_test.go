package tablewright

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The table is that of the test vectors in docs/records.md.

const vectorGame = "00112233445566778899aabbccddeeff"

func unhex(text string) []byte {
	decoded, err := hex.DecodeString(text)
	if err != nil {
		panic(err)
	}
	return decoded
}

func filled(value byte) []byte { return bytes.Repeat([]byte{value}, 32) }

func vectorTable() (*signer, *pb.Update, *pb.Setup) {
	closed := &pb.Update{
		Position:   2,
		Commitment: unhex("c6b2f136d7c5d0d0e0fb260d7c261cf81accbb6828b3b486f648d4eb4df1a0c5"),
		Receipt:    &pb.Receipt{GameId: vectorGame, Position: 2, Digest: filled(0xdd)},
		Roster: &pb.Roster{Closed: true, Places: []*pb.Roster_Place{{}, {
			PublicKey: unhex("8139770ea87d175f56a35466c34c7ecccb8d8a91b4ee37a25df60f5b8fc9b394"),
			CutHash:   unhex("30b7b02fe4cd76069bcb22397c61dd985e77a921d6b3066e4a37794c3e35f8a6"),
		}, {
			PublicKey: unhex("ed4928c628d1c2c6eae90338905995612959273a5c63f93636c14614ac8737d1"),
			CutHash:   unhex("a9b6379552b5e9c4015ab82a024b5eeaa5e67120202e1b47f40fa431085e4a98"),
		}}},
	}
	setup := &pb.Setup{Players: []string{"Bot", "Ann", "Bo"}, PlayerKeys: [][]byte{nil, nil, closed.Roster.Places[2].PublicKey}}
	return newSigner(playerKey(ed25519.NewKeyFromSeed(filled(2))), vectorGame, 1, closed.Commitment, filled(0xc1)), closed, setup
}

func TestTheSignaturesAreThoseOfTheTestVectors(t *testing.T) {
	s, closed, setup := vectorTable()
	if err := s.admit(closed, setup); err != nil {
		t.Fatal(err)
	}
	sitting := s.sitting("an-invitation", closed.Receipt)
	asText, _ := s.signAction(Text("bid 3"), closed.Receipt)
	typed, _ := s.signAction(Bid(pb.PepperBid_PEPPER_BID_THREE), closed.Receipt)
	for want, got := range map[string][]byte{
		"d29ea131189f645aa8b9339cae7b64b016ad9ae0c78e59897cffc075f46590c7a7ca3ff352ef8cff3e1c1abad13b5aeb0b446dfc3f6d81961c41d8d09d28740e": sitting.Signature,
		"8992ecf71a10c5ff83fc40bd80ef66cbd81b12b18bbca62a07ec6e86dfa1840fefdba7c6b98a934f546638ae95359550c1f7ce8a4c3078f01690b6a8f435c907": s.cutting(closed).GetSignature(),
		"ad8f61c1c2e7ef16d8f0b15043c9d8e3312c5032a40d69e16e2853fdc8dbea5902f4996de37a2f96fdf6818e9bd5db22e4fe2d01c6dfca21ee087f8e3a1c0b00": asText,
		"4aa144b4feb50e0a00f5a319cfb2a444cf2d63a37b6bab7f2ba90298033f8725aae090d411d8616e6a1099c6825f79cda952441d338a66b8e94efa3124212c00": typed,
		"bc2bc4589f0bf628e091c929fce0a3372b1b5648db1cb01d1bc996c4a788ad1e44c0f80bc2440f1a9a450609a4c03fc82e991e689a1535713d7320f0ec23e909": sitting.Claim,
	} {
		if !bytes.Equal(got, unhex(want)) {
			t.Errorf("got %x, want %s", got, want)
		}
	}
}

func TestACrookedRosterGetsNoCut(t *testing.T) {
	for fault, spoil := range map[string]func(*pb.Update){
		"changed the commitment":    func(u *pb.Update) { u.Commitment = filled(9) },
		"one place for each player": func(u *pb.Update) { u.Roster.Places = u.Roster.Places[:2] },
		"in this player's seat":     func(u *pb.Update) { u.Roster.Places[1].PublicKey = filled(9) },
		"malformed place":           func(u *pb.Update) { u.Roster.Places[2].CutHash = []byte{9} },
		"named for seat 2":          func(u *pb.Update) { u.Roster.Places[2].PublicKey = filled(9) },
	} {
		s, crooked, setup := vectorTable()
		spoil(crooked)
		if err := s.admit(crooked, setup); !errors.Is(err, ErrDataLoss) || !strings.Contains(err.Error(), fault) || s.cutting(crooked) != nil {
			t.Errorf("got %v, want %q and no cut", err, fault)
		}
	}
}

func TestACutGoesToOneRosterOnly(t *testing.T) {
	for name, change := range map[string]func(*pb.Update){
		"another promise":          func(u *pb.Update) { u.Roster.Places[2].CutHash = filled(9) },
		"another promise, earlier": func(u *pb.Update) { u.Position, u.Roster.Places[2].CutHash = 1, filled(9) },
		"another commitment":       func(u *pb.Update) { u.Commitment = filled(9) },
		"open again":               func(u *pb.Update) { u.Roster.Closed = false },
		"no roster":                func(u *pb.Update) { u.Roster = nil },
	} {
		s, closed, setup := vectorTable()
		_, other, _ := vectorTable()
		other.Position++
		change(other)
		if s.admit(closed, setup) != nil || !errors.Is(s.admit(other, setup), ErrDataLoss) || s.cutting(other) != nil {
			t.Errorf("%s: it is not refused", name)
		}
		if _, err := s.signAction(Resign(), closed.Receipt); !errors.Is(err, ErrDataLoss) || s.cutting(closed) != nil {
			t.Errorf("%s: it still signs", name)
		}
	}
}

func TestNoCutFollowsADeal(t *testing.T) {
	s, closed, setup := vectorTable()
	_, dealt, _ := vectorTable()
	dealt.Position, dealt.Roster.Dealt = 4, true
	if s.admit(dealt, setup) != nil || s.admit(closed, setup) != nil || s.cutting(closed) != nil {
		t.Fatal("the cut is given for the asking")
	}
	closed.Position = 5
	if err := s.admit(closed, setup); !errors.Is(err, ErrDataLoss) {
		t.Fatalf("got %v for a deal that is taken back", err)
	}
}

func TestAGameThatWasExcusedItsFirstLeafMustStayOver(t *testing.T) {
	for position, want := range map[int32]error{2: nil, 3: ErrDataLoss, 4: ErrDataLoss} {
		s, running, setup := vectorTable()
		_, ended, _ := vectorTable()
		running.Position, ended.Position, ended.Outcome = position, 3, &pb.Outcome{}
		s.excuseFirstLeaf(ended)
		if err := errors.Join(s.admit(ended, setup), s.admit(running, setup)); !errors.Is(err, want) {
			t.Errorf("running at %d: got %v, want %v", position, err, want)
		}
	}
}
