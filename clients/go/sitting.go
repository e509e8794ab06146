package tablewright

import (
	"context"
	"errors"

	"github.com/tablewright/tablewright/clients/go/internal/signed"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Sit takes the seat that a token invites to, at a table where players sign. The handle that it returns
// signs all that it applies. It also cuts by itself, here or as it catches up or watches, and nothing
// is dealt until every player has: so keep the handle, and watch. A roster that is not as it should be
// gets [ErrDataLoss], and the handle then signs nothing more. So does a game in an event, unless
// the server proves that its ledger has the game's start. In a round, nobody cuts.
//
// The key that holds a seat can sit again, from any program and with any token that the seat has had.
// But only the first handle has the cut, so if that is lost between the roster's closing and the cut,
// the host must abort. If Sit fails, call it again on this client, which keeps the cut.
func (c *Client) Sit(ctx context.Context, gameID, token string, key *PlayerKey) (*Game, error) {
	return c.SitIncluding(ctx, gameID, token, key, nil)
}

// SitIncluding is [Client.Sit], and asks for more with the first update, as [Including] does.
func (c *Client) SitIncluding(ctx context.Context, gameID, token string, key *PlayerKey, include *pb.Include) (*Game, error) {
	if key == nil || key.private == nil {
		return nil, errors.New("tablewright: sitting down takes a key from GeneratePlayerKey or LoadPlayerKey")
	}
	token, invited, err := c.lookAtSeat(ctx, gameID, token, key)
	if err != nil {
		return nil, err
	}
	var cut []byte
	if len(invited.GetSetup().GetRound()) == 0 {
		cut = randomBytes(signed.CutSize)
	}
	s := newSigner(key, gameID, invited.GetSeat(), invited.GetUpdate().GetCommitment(), cut)
	attempt := [3]any{gameID, invited.GetSeat(), string(key.PublicKey())}
	if earlier, ok := c.unsettled.LoadAndDelete(attempt); ok {
		s = earlier.(*signer)
	}
	game, err := c.sit(ctx, s, token, invited, include)
	if err != nil {
		c.unsettled.Store(attempt, s)
		return nil, err
	}
	// The server may have the cut even so, and then the caller needs the handle's receipts. Whatever
	// has failed is tried again, and reported, by the next catch-up or watch.
	_ = game.cut(ctx, include)
	return game, nil
}

// lookAtSeat also returns the token that has served, which is a new one if the caller's has been replaced.
func (c *Client) lookAtSeat(ctx context.Context, gameID, token string, key *PlayerKey) (string, *pb.GetGameResponse, error) {
	invited, err := call(ctx, c, c.stub.GetGame, &pb.GetGameRequest{GameId: gameID, Token: token})
	if reasonOf(err) != pb.Reason_REASON_BAD_TOKEN {
		return token, invited, err
	}
	claimed, err := call(ctx, c, c.stub.Sit, claim(key, gameID, token))
	if err != nil {
		return "", nil, err
	}
	invited, err = call(ctx, c, c.stub.GetGame, &pb.GetGameRequest{GameId: gameID, Token: claimed.GetToken()})
	return claimed.GetToken(), invited, err
}

func (c *Client) sit(ctx context.Context, s *signer, token string, invited *pb.GetGameResponse, include *pb.Include) (*Game, error) {
	first := invited.GetUpdate()
	seated, err := call(ctx, c, c.stub.Sit, s.sitting(token, first.GetReceipt()))
	if err != nil {
		return nil, err
	}
	request := &pb.GetGameRequest{GameId: s.gameID, Token: seated.GetToken(), Include: include, Receipt: first.GetReceipt()}
	joined, err := call(ctx, c, c.stub.GetGame, request)
	if err != nil {
		return nil, err
	}
	// The setup is the one that the player was invited to, whatever the server says once it has the sitting.
	game := newGame(c, seated.GetToken(), first, 0)
	game.setup, game.sides, game.signer = invited.GetSetup(), joined.GetSides(), s
	if err := s.admit(first, game.setup); err != nil {
		return nil, err
	}
	if err := game.take(joined.GetUpdate(), joined.GetNowMs()); err != nil {
		return nil, err
	}
	if err := game.checkFirstLeaf(ctx, seated.GetFirstLeaf()); err != nil {
		return nil, err
	}
	return game, s.admitSeated(game.Update(), game.setup)
}

func (g *Game) checkFirstLeaf(ctx context.Context, proof *pb.LedgerProof) error {
	event := g.setup.GetEvent()
	if event == "" {
		return nil
	}
	if proof == nil && g.Over() {
		g.signer.excuseFirstLeaf(g.Update())
		return nil
	}
	keys, err := g.client.PublicKeys(ctx)
	if err != nil {
		return err
	}
	return g.signer.admitFirstLeaf(proof, event, keys)
}

// Roster says who has sat down and who has cut, as far as the handle has seen. It is nil unless players sign.
func (g *Game) Roster() *pb.Roster { return g.Update().GetRoster() }

// cut reveals the handle's cut, if that is due at its position.
func (g *Game) cut(ctx context.Context, include *pb.Include) error {
	if g.signer == nil {
		return nil
	}
	if err := g.lock(ctx); err != nil {
		return err
	}
	defer g.unlock()
	request := g.signer.cutting(g.Update())
	if request == nil {
		return nil
	}
	request.Token, request.Include = g.Token(), include
	reply, err := call(ctx, g.client, g.client.stub.Apply, request)
	switch reasonOf(err) {
	case pb.Reason_REASON_NO_EFFECT:
		g.signer.cutIsIn()
		return nil
	case pb.Reason_REASON_STALE_STATE, pb.Reason_REASON_GAME_OVER:
		return nil // A later update says whether it is still due.
	}
	if err != nil {
		return err
	}
	return g.take(reply.GetUpdate(), 0)
}
