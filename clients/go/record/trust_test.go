package record

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/tablewright/tablewright/clients/go/internal/testserver"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

func TestAReceiptAndKeysAreReadAsTheAPIGivesThem(t *testing.T) {
	client, ctx := testserver.Connect(t), t.Context()
	first := must(client.CreateGame(ctx, &pb.CreateGameRequest{Ruleset: "pepper"})).Receipt()
	reply := &pb.GetPublicKeysResponse{Keys: must(client.PublicKeys(ctx))}
	for _, spelling := range []protojson.MarshalOptions{{}, {UseProtoNames: true}} {
		for _, receipt := range []*pb.Receipt{first, docsTrust(t).Receipts[0]} {
			if read := must(ReadReceipt(bytes.NewReader(must(spelling.Marshal(receipt))))); !proto.Equal(read, receipt) {
				t.Errorf("got %v, want %v", read, receipt)
			}
		}
		keys := must(ReadPublicKeys(bytes.NewReader(must(spelling.Marshal(reply)))))
		if !proto.Equal(&pb.GetPublicKeysResponse{Keys: keys}, reply) {
			t.Errorf("got %v, want %v", keys, reply)
		}
	}
}

func TestAFileWithNoReceiptOrNoSoundKeyIsUnreadable(t *testing.T) {
	for _, text := range []string{
		``, `null`, `[]`, `{}`, `{"keys": []}`,
		`{"format": "tablewright-public-keys", "version": 1, "keys": []}`,
		`{"format": "tablewright-keys", "version": 1, "keys": [{"key_id": "34750f98bd59fcfc"}]}`,
		`{"keys": [{"keyId": "44750f98bd59fcfc", "publicKey": "iojj3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1w="}]}`,
		`{"gameId": "00112233445566778899aabbccddeeff", "position": 1}`,
	} {
		if _, err := ReadPublicKeys(strings.NewReader(text)); !errors.Is(err, ErrUnreadable) {
			t.Errorf("%s as keys: got %v", text, err)
		}
		if _, err := ReadReceipt(strings.NewReader(text)); !errors.Is(err, ErrUnreadable) {
			t.Errorf("%s as a receipt: got %v", text, err)
		}
	}
}

func TestTheReceiptsOfALongGameAreAllRead(t *testing.T) {
	one := must(protojson.Marshal(docsTrust(t).Receipts[0]))
	if read := must(ReadReceipts(bytes.NewReader(bytes.Repeat(one, 25_000)))); len(read) != 25_000 {
		t.Errorf("got %d receipts", len(read))
	}
}
