package tablewright_test

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	tablewright "github.com/tablewright/tablewright/clients/go"
	"github.com/tablewright/tablewright/clients/go/internal/testserver"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

var errOutage = status.Error(codes.Unavailable, "The line is down.")

// flakyLine passes the calls of sitting down to the real server, and fails as many as it is told to.
type flakyLine struct {
	pb.UnimplementedRefereeServiceServer
	real                                     pb.RefereeServiceClient
	sitRepliesToLose, appliesToLose, applies atomic.Int32
}

func (f *flakyLine) GetGame(ctx context.Context, request *pb.GetGameRequest) (*pb.GetGameResponse, error) {
	return f.real.GetGame(ctx, request)
}

func (f *flakyLine) Sit(ctx context.Context, request *pb.SitRequest) (*pb.SitResponse, error) {
	reply, err := f.real.Sit(ctx, request)
	if f.sitRepliesToLose.Add(-1) >= 0 {
		return nil, errOutage
	}
	return reply, err
}

func (f *flakyLine) Apply(ctx context.Context, request *pb.ApplyRequest) (*pb.ApplyResponse, error) {
	if f.applies.Add(1) <= f.appliesToLose.Load() {
		return nil, errOutage
	}
	return f.real.Apply(ctx, request)
}

func (f *flakyLine) WatchGame(request *pb.WatchGameRequest, out grpc.ServerStreamingServer[pb.WatchGameResponse]) error {
	in, err := f.real.WatchGame(out.Context(), request)
	for err == nil {
		var reply *pb.WatchGameResponse
		if reply, err = in.Recv(); err == nil {
			err = out.Send(reply)
		}
	}
	return err
}

// signingTable is for two. The client reaches it over the line, and makes one attempt at each call.
func signingTable(t *testing.T) (*tablewright.Game, *tablewright.Client, *flakyLine) {
	request := &pb.CreateGameRequest{Ruleset: "pepper", Players: []string{"Ann", "Bo"}, PlayersSign: true}
	host := must(testserver.Connect(t).CreateGame(t.Context(), request))
	conn := must(grpc.NewClient(os.Getenv("TABLEWRIGHT_TEST_ADDRESS"), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy()))
	line, server, listener := &flakyLine{real: pb.NewRefereeServiceClient(conn)}, grpc.NewServer(), must(net.Listen("tcp", "127.0.0.1:0"))
	pb.RegisterRefereeServiceServer(server, line)
	go server.Serve(listener)
	client := must(tablewright.NewClient(listener.Addr().String(), tablewright.WithRetryFor(0)))
	t.Cleanup(func() { client.Close(); server.Stop(); conn.Close() })
	return host, client, line
}

func sit(t *testing.T, client *tablewright.Client, host *tablewright.Game, seat int) *tablewright.Game {
	return must(client.Sit(t.Context(), host.ID(), host.Tokens().Seats[seat], tablewright.GeneratePlayerKey()))
}

func positionsToTheDeal(t *testing.T, game *tablewright.Game) (positions []int32) {
	for update, err := range game.WatchFrom(t.Context(), 0) {
		if positions = append(positions, must(update, err).Position); update.Roster.Dealt {
			break
		}
	}
	return positions
}

func TestWatchesAndCatchUpsThatRaceSendOneCut(t *testing.T) {
	host, client, line := signingTable(t)
	ann := sit(t, client, host, 0)
	sit(t, testserver.Connect(t), host, 1)
	var racing sync.WaitGroup
	for range 3 {
		racing.Go(func() { must(ann.CatchUp(t.Context())) })
		racing.Go(func() {
			if got := positionsToTheDeal(t, ann); !slices.Equal(got, []int32{0, 1, 2, 3, 4}) {
				t.Errorf("a watch gave %v", got)
			}
		})
	}
	if racing.Wait(); line.applies.Load() != 1 || !ann.Roster().Dealt {
		t.Fatalf("%d cuts were sent, and the roster is %v", line.applies.Load(), ann.Roster())
	}
}

func TestAWatchSendsALostCutAgainThoughNoUpdateComes(t *testing.T) {
	host, client, line := signingTable(t)
	ann := sit(t, client, host, 0)
	sit(t, testserver.Connect(t), host, 1)
	line.appliesToLose.Store(7)
	if got := positionsToTheDeal(t, ann); !slices.Equal(got, []int32{0, 1, 2, 3, 4}) {
		t.Fatalf("the watch gave %v", got)
	}
}

func TestTheLastToSitKeepsItsCutThroughAnOutage(t *testing.T) {
	host, client, line := signingTable(t)
	ann, key := sit(t, testserver.Connect(t), host, 0), tablewright.GeneratePlayerKey()
	line.sitRepliesToLose.Store(1)
	line.appliesToLose.Store(1)
	if _, err := client.Sit(t.Context(), host.ID(), host.Tokens().Seats[1], key); !errors.Is(err, tablewright.ErrUnavailable) {
		t.Fatalf("got %v", err)
	}
	bo := must(client.Sit(t.Context(), host.ID(), host.Tokens().Seats[1], key))
	must(ann.CatchUp(t.Context()))
	if !must(bo.CatchUp(t.Context())).Roster.Dealt {
		t.Fatalf("the roster is %v", bo.Roster())
	}
}

func TestAnActionAtAnOlderUpdateSignsThatUpdatesReceipt(t *testing.T) {
	host, client, _ := signingTable(t)
	ann := sit(t, client, host, 0)
	sit(t, client, host, 1)
	dealt := must(ann.CatchUp(t.Context()))
	must(host.Pause(t.Context()))
	must(ann.CatchUp(t.Context()))
	must(ann.Apply(t.Context(), tablewright.Resign(), tablewright.At(dealt)))

	var positions []int
	for receipts := json.NewDecoder(strings.NewReader(must(ann.ReceiptText()))); receipts.More(); {
		var receipt struct{ Position int }
		must(0, receipts.Decode(&receipt))
		positions = append(positions, receipt.Position)
	}
	// She sat at 0, cut at 3 and resigned at 4, and the pause is 5.
	if !slices.Equal(positions, []int{0, 3, 4, 6}) {
		t.Fatalf("her receipts are of %v", positions)
	}
}
