package tablewright_test

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	tablewright "github.com/tablewright/tablewright/clients/go"
	"github.com/tablewright/tablewright/clients/go/internal/testserver"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// refusing connects to a server that answers every call with what `answer` returns.
func refusing(t *testing.T, answer func() error) *tablewright.Client {
	return answering(t, func(grpc.ServerStream) error { return answer() })
}

func answering(t *testing.T, answer func(grpc.ServerStream) error) *tablewright.Client {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, call grpc.ServerStream) error { return answer(call) }))
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	client := must(tablewright.NewClient(listener.Addr().String(), tablewright.WithRetryFor(time.Hour)))
	t.Cleanup(func() { client.Close() })
	return client
}

func TestAReasonFromALaterServerKeepsItsKindAndName(t *testing.T) {
	for code, kind := range map[codes.Code]error{
		codes.FailedPrecondition: tablewright.ErrIllegalAction,
		codes.Internal:           tablewright.ErrServerFault,
	} {
		info := &errdetails.ErrorInfo{Domain: "tablewright", Reason: "MUST_KNOCK"}
		client := refusing(t, func() error { return must(status.New(code, "Knock first.").WithDetails(info)).Err() })
		_, err := client.Rulesets(t.Context())
		wantReason(t, err, kind, pb.Reason_REASON_UNSPECIFIED)
		if !strings.HasSuffix(err.Error(), "(MUST_KNOCK): Knock first.") {
			t.Fatal(err)
		}
	}
}

func TestCancellingEndsTheRetries(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client := refusing(t, func() error {
		cancel()
		return status.Error(codes.Unavailable, "")
	})
	if _, err := client.Rulesets(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
}

func TestARequestThatCannotBeSentIsNotRetried(t *testing.T) {
	client := refusing(t, func() error { return status.Error(codes.Unavailable, "") })
	_, err := client.CreateGame(t.Context(), &pb.CreateGameRequest{Ruleset: "pepper", Players: []string{"Ren\xe9", "Zo"}})
	wantReason(t, err, tablewright.ErrInvalidRequest, pb.Reason_REASON_MALFORMED_REQUEST)
}

func TestCancellingOrClosingEndsAWatch(t *testing.T) {
	client := testserver.Connect(t)
	game := must(client.CreateGame(t.Context(), &pb.CreateGameRequest{Ruleset: "pepper"}))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range game.Watch(ctx) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Fatal(last)
	}
	for _, last = range game.Watch(t.Context()) {
		client.Close()
	}
	if _, err := game.CatchUp(t.Context()); !errors.Is(last, tablewright.ErrClosed) || !errors.Is(err, tablewright.ErrClosed) {
		t.Fatal(last, err)
	}
}

func TestEveryWayOutOfAFeedEndsItsCall(t *testing.T) {
	for _, want := range []error{nil, context.Canceled, tablewright.ErrClosed} {
		ended := make(chan struct{})
		client := answering(t, func(call grpc.ServerStream) error {
			defer close(ended)
			err := call.SendMsg(&pb.WatchGamesResponse{Place: "first", Game: &pb.GameSummary{}})
			<-call.Context().Done()
			return err
		})
		ctx, cancel := context.WithCancel(t.Context())
		request := &pb.WatchGamesRequest{}
		var last error
		for _, last = range client.WatchGames(ctx, request) {
			if want == nil {
				break
			} else if want == context.Canceled {
				cancel()
			} else {
				client.Close()
			}
		}
		<-ended
		cancel()
		if !errors.Is(last, want) || request.After != "" {
			t.Errorf("got %v, want %v, and the caller's request is {%v}", last, want, request)
		}
	}
}

func TestOneRequestCreatesANewGameEachTime(t *testing.T) {
	client, request := testserver.Connect(t), &pb.CreateGameRequest{Ruleset: "pepper"}
	first := must(client.CreateGame(t.Context(), request))
	if second := must(client.CreateGame(t.Context(), request)); first.ID() == second.ID() {
		t.Fatal("the first call's request id was left in the request")
	}
}

func TestBadSettingsAreRefusedWithoutQuotingTheKey(t *testing.T) {
	for want, option := range map[string]tablewright.ClientOption{
		"API key": tablewright.WithAPIKey("hunter2\n"),
		"timeout": tablewright.WithTimeout(0),
		"retry":   tablewright.WithRetryFor(-time.Second),
	} {
		_, err := tablewright.NewClient("127.0.0.1:0", option)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", want, err)
		}
	}
}
