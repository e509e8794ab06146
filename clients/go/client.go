// Package tablewright is the Go client of Tablewright, a referee for card and tile games.
//
// A [Client] creates, joins or sits down at a game, and a [Game] plays it. Every call has a deadline, and is sent
// again, unchanged, while its outcome is unknown. A refusal is an [*Error].
//
// The messages are those of package tablewrightv1. Package record verifies a finished game offline.
package tablewright

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Client is a connection to a referee. Share one among all games and goroutines.
type Client struct {
	conn     *grpc.ClientConn
	stub     pb.RefereeServiceClient
	timeout  time.Duration
	retryFor time.Duration
	// The signer of each [Client.Sit] that has failed, since the log may have the promise of its cut.
	unsettled sync.Map
}

// ClientOption is a setting for [NewClient].
type ClientOption func(*settings)

type settings struct {
	apiKey    string
	transport credentials.TransportCredentials
	timeout   time.Duration
	retryFor  time.Duration
}

// WithAPIKey sends the key with every call. Without [WithTLS] it travels in the clear.
func WithAPIKey(key string) ClientOption {
	return func(s *settings) { s.apiKey = key }
}

// WithTLS connects by TLS. A nil config trusts the system's authorities. Set RootCAs to trust
// your own, and Certificates for mutual TLS.
func WithTLS(config *tls.Config) ClientOption {
	return func(s *settings) { s.transport = credentials.NewTLS(config) }
}

// WithTimeout sets the deadline of one attempt, 10 seconds by default. A watch has none.
func WithTimeout(timeout time.Duration) ClientOption {
	return func(s *settings) { s.timeout = timeout }
}

// WithRetryFor sets how long after a call's first attempt another may start, 30 seconds by default.
// Zero means one attempt.
func WithRetryFor(limit time.Duration) ClientOption {
	return func(s *settings) { s.retryFor = limit }
}

var loopback = regexp.MustCompile(`(?i)^(dns:(///)?)?(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$`)

// NewClient makes a client of the referee at an address such as "localhost:50051".
// It sends nothing, so the server need not be up yet.
func NewClient(address string, options ...ClientOption) (*Client, error) {
	s := settings{transport: insecure.NewCredentials(), timeout: 10 * time.Second, retryFor: 30 * time.Second}
	for _, option := range options {
		option(&s)
	}
	switch {
	case address == "":
		return nil, errors.New("tablewright: the address is empty")
	case s.timeout <= 0:
		return nil, errors.New("tablewright: the timeout must be positive")
	case s.retryFor < 0:
		return nil, errors.New("tablewright: the time to retry for must not be negative")
	case strings.ContainsFunc(s.apiKey, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, errors.New("tablewright: the API key holds a line break, or something else that is not printable ASCII")
	}
	dial := []grpc.DialOption{
		grpc.WithTransportCredentials(s.transport),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second, Timeout: 10 * time.Second}),
		// gRPC's own pause between reconnections grows to two minutes, far past the time to retry for.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstWait, Multiplier: 2, Jitter: 0.25, MaxDelay: longestWait * 4 / 5},
			MinConnectTimeout: 20 * time.Second,
		}),
		grpc.WithDisableServiceConfig(),
	}
	if s.apiKey != "" {
		dial = append(dial, grpc.WithPerRPCCredentials(bearer(s.apiKey)))
	}
	if loopback.MatchString(address) {
		// A proxy named in the environment would reach its own loopback, not ours.
		dial = append(dial, grpc.WithNoProxy())
	}
	conn, err := grpc.NewClient(address, dial...)
	if err != nil {
		return nil, fmt.Errorf("tablewright: %w", err)
	}
	return &Client{conn: conn, stub: pb.NewRefereeServiceClient(conn), timeout: s.timeout, retryFor: s.retryFor}, nil
}

type bearer string

func (key bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(key)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }

// Close ends the connection. Calls and watches, those under way too, then fail with [ErrClosed].
func (c *Client) Close() error {
	if c.isClosed() {
		return nil
	}
	return c.conn.Close()
}

// Rulesets lists the games that the server referees, with their table rules and how to play.
func (c *Client) Rulesets(ctx context.Context) ([]*pb.Ruleset, error) {
	reply, err := call(ctx, c, c.stub.ListRulesets, &pb.ListRulesetsRequest{})
	return reply.GetRulesets(), err
}

// PublicKeys lists the keys that verify the server's records and receipts.
func (c *Client) PublicKeys(ctx context.Context) ([]*pb.PublicKey, error) {
	reply, err := call(ctx, c, c.stub.GetPublicKeys, &pb.GetPublicKeysRequest{})
	return reply.GetKeys(), err
}

// CreateGame starts a game: an open one if the request has Open, and otherwise a refereed one, whose
// handle is the host's. The request of a refereed one may have a Clock, Bots for the server to play,
// StartPaused, a limit on Hints, PlayersSign with any PlayerKeys, and an Event to count in.
//
// Retries never make a second game. To repeat the call yourself, after a crash or [ErrUnavailable],
// give a RequestId of your own.
func (c *Client) CreateGame(ctx context.Context, request *pb.CreateGameRequest) (*Game, error) {
	own := &pb.CreateGameRequest{}
	proto.Merge(own, request)
	if own.Open != nil {
		proto.Merge(own, &pb.CreateGameRequest{Include: &pb.Include{SheetLines: true}})
		if own.Open.Chance == nil {
			// Left to the server, each attempt would get a seed of its own.
			own.Open.Chance = &pb.OpenStart_Seed{Seed: []byte(rand.Text())}
		}
	} else if own.RequestId == "" {
		own.RequestId = rand.Text()
	}
	reply, err := call(ctx, c, c.stub.CreateGame, own)
	if err != nil {
		return nil, err
	}
	return c.created(reply), nil
}

// CreateGames starts up to 256 refereed games, all or none, and returns their hosts' handles in order.
// With SameDeals they are a round: two or more with the same ruleset, table rules and number of players.
// Until all of those have ended, none gives its record, and a spectator's updates have no View.
//
// The call has one RequestId, which serves as that of [Client.CreateGame] does. The games have none.
func (c *Client) CreateGames(ctx context.Context, request *pb.CreateGamesRequest) ([]*Game, error) {
	own := &pb.CreateGamesRequest{RequestId: rand.Text()}
	proto.Merge(own, request)
	reply, err := call(ctx, c, c.stub.CreateGames, own)
	var games []*Game
	for _, each := range reply.GetGames() {
		games = append(games, c.created(each))
	}
	return games, err
}

func (c *Client) created(reply *pb.CreateGameResponse) *Game {
	game := newGame(c, reply.GetTokens().GetHost(), reply.GetUpdate(), 0)
	game.setup, game.sides = reply.GetSetup(), reply.GetSides()
	game.sheet = reply.GetUpdate().GetSheetLines()
	if tokens := reply.GetTokens(); tokens != nil {
		game.tokens = &Tokens{Seats: tokens.GetSeats(), Spectator: tokens.GetSpectator(), Host: tokens.GetHost()}
	}
	return game
}

// JoinGame returns a handle on a refereed game at its latest position, for the holder of the token.
func (c *Client) JoinGame(ctx context.Context, gameID, token string) (*Game, error) {
	return c.JoinGameIncluding(ctx, gameID, token, nil)
}

// JoinGameIncluding is [Client.JoinGame], and asks for more with the first update, as [Including] does.
func (c *Client) JoinGameIncluding(ctx context.Context, gameID, token string, include *pb.Include) (*Game, error) {
	reply, err := call(ctx, c, c.stub.GetGame, &pb.GetGameRequest{GameId: gameID, Token: token, Include: include})
	if err != nil {
		return nil, err
	}
	game := newGame(c, token, reply.GetUpdate(), reply.GetNowMs())
	game.setup, game.sides = reply.GetSetup(), reply.GetSides()
	return game, nil
}

// ResumeGame returns a handle on a state that you stored or built. An open game needs no token.
func (c *Client) ResumeGame(ctx context.Context, state *pb.State, token string) (*Game, error) {
	reply, err := call(ctx, c, c.stub.GetView, &pb.GetViewRequest{State: state, Token: token})
	if err != nil {
		return nil, err
	}
	return newGame(c, token, reply.GetUpdate(), reply.GetNowMs()), nil
}
