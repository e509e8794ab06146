package tablewright

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Relay sends a player's action with that seat's token, so that the record names the seat as its sender.
// It needs the handle from [Client.CreateGame], which has the tokens.
//
// The update that it returns is the seat's, and shows its cards. The handle takes the host's view of the
// same position instead, by a second call. If either call fails, it is safe to repeat the relay.
func (g *Game) Relay(ctx context.Context, seat int32, action *pb.Action, options ...MoveOption) (*pb.Update, error) {
	token, err := g.tokenOf(seat)
	if err != nil {
		return nil, err
	}
	request := g.request(g.move(options), action, token)
	reply, err := call(ctx, g.client, g.client.stub.Apply, request)
	if err != nil {
		return nil, g.failed(request, err)
	}
	own, err := call(ctx, g.client, g.client.stub.GetView, &pb.GetViewRequest{State: reply.GetUpdate().GetState(), Token: g.Token()})
	if err != nil {
		return nil, g.failed(request, err)
	}
	if err := g.take(own.GetUpdate(), own.GetNowMs()); err != nil {
		return nil, err
	}
	return reply.GetUpdate(), nil
}

func (g *Game) tokenOf(seat int32) (string, error) {
	switch tokens := g.Tokens(); {
	case tokens == nil:
		return "", errors.New("tablewright: only the handle that created a refereed game has the seats' tokens to relay with")
	case seat < 0 || int(seat) >= len(tokens.Seats):
		return "", fmt.Errorf("tablewright: there is no seat %d: the seats are 0 to %d", seat, len(tokens.Seats)-1)
	case tokens.Seats[seat] == "":
		return "", fmt.Errorf("tablewright: seat %d is a bot's, so it has no token", seat)
	default:
		return tokens.Seats[seat], nil
	}
}

// ReplaceToken returns a new token for a seat, and the old one gets nothing from here on. It takes the
// host's token. [Game.Tokens] then has the new one. After [ErrUnavailable] the old one may be void, so call it again.
func (g *Game) ReplaceToken(ctx context.Context, seat int32) (string, error) {
	return g.replaceToken(ctx, &seat)
}

// ReplaceSpectatorToken is [Game.ReplaceToken] for the token that spectators share.
func (g *Game) ReplaceSpectatorToken(ctx context.Context) (string, error) {
	return g.replaceToken(ctx, nil)
}

func (g *Game) replaceToken(ctx context.Context, seat *int32) (string, error) {
	if g.isOpen() {
		return "", errNoTokens
	}
	if err := g.lock(ctx); err != nil {
		return "", err
	}
	defer g.unlock()
	request := &pb.ReplaceTokenRequest{GameId: g.id, Token: g.Token(), Seat: seat, RequestId: rand.Text()}
	reply, err := call(ctx, g.client, g.client.stub.ReplaceToken, request)
	if err != nil {
		return "", err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.tokens != nil {
		g.tokens = g.tokens.with(seat, reply.GetToken())
	}
	return reply.GetToken(), nil
}

// ReplaceHostToken is [Game.ReplaceToken] for the host's own token. This handle and its watches go on
// with the new one. After [ErrUnavailable], call it again on this handle: no other can learn that token.
func (g *Game) ReplaceHostToken(ctx context.Context) (string, error) {
	if g.isOpen() {
		return "", errNoTokens
	}
	g.mu.Lock()
	if g.hostReplacement == nil {
		g.hostReplacement = &pb.ReplaceTokenRequest{GameId: g.id, Token: g.token, Host: true, RequestId: rand.Text()}
	}
	request := g.hostReplacement
	g.mu.Unlock()
	return g.sendHostReplacement(ctx, request)
}

func (g *Game) sendHostReplacement(ctx context.Context, request *pb.ReplaceTokenRequest) (string, error) {
	reply, err := call(ctx, g.client, g.client.stub.ReplaceToken, request)
	if err != nil {
		return "", err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	// If another reply to it came first, the token may be newer by now.
	if g.hostReplacement == request {
		g.token, g.hostReplacement = reply.GetToken(), nil
		if old := g.tokens; old != nil {
			g.tokens = &Tokens{Seats: old.Seats, Spectator: old.Spectator, Host: g.token}
		}
	}
	return reply.GetToken(), nil
}

// renewToken returns nil if the error is for a token that the handle has replaced itself.
// That error can overtake the reply that has the new token, or the reply can be lost.
func (g *Game) renewToken(ctx context.Context, sent string, err error) error {
	if reasonOf(err) != pb.Reason_REASON_BAD_TOKEN {
		return err
	}
	g.mu.Lock()
	token, request := g.token, g.hostReplacement
	g.mu.Unlock()
	if token != sent {
		return nil
	}
	if request != nil {
		if _, failure := g.sendHostReplacement(ctx, request); !errors.Is(failure, ErrPermissionDenied) {
			return failure
		}
	}
	return err
}

// with makes a copy, since a caller may be reading the old tokens. A nil seat stands for the spectator.
func (t Tokens) with(seat *int32, token string) *Tokens {
	if seat == nil {
		t.Spectator = token
	} else {
		t.Seats = slices.Clone(t.Seats)
		t.Seats[*seat] = token
	}
	return &t
}
