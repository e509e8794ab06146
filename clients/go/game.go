package tablewright

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const largestPage = 1000

var (
	errOpenGame = errors.New("tablewright: an open game is not in the log, so it has no watch, record or receipt")
	errNoTokens = errors.New("tablewright: an open game has no tokens")
)

// Game is one caller's handle on one game. It carries the token, the latest update and the latest
// receipt. It never goes back to an older position, and a failed call leaves it as it was.
//
// It is safe for concurrent use, beside a running watch too. The messages that it returns are
// shared: clone one before you change it.
type Game struct {
	client *Client
	id     string
	setup  *pb.Setup
	signer *signer // Nil unless the handle is from [Client.Sit].

	// No log orders an open game's actions, so they take turns here, or its sheet would fork.
	// So do replacements of tokens, or a slow reply could leave the handle with a void one.
	// So do a watch and a catch-up that both find the cut due.
	acting chan struct{}

	mu      sync.Mutex
	update  *pb.Update
	runsOut time.Time // When the seat to move does, if a clock runs.
	spareID string    // The request id of the last action, if that has failed.
	sides   []int32
	sheet   []string // Nil unless this handle has seen an open game from its start.
	token   string
	tokens  *Tokens
	// Kept until it succeeds, since only the same request can fetch a token that it has made.
	hostReplacement *pb.ReplaceTokenRequest
}

func newGame(c *Client, token string, update *pb.Update, nowMs int64) *Game {
	return &Game{
		client: c, id: update.GetReceipt().GetGameId(), token: token,
		acting: make(chan struct{}, 1), update: update, runsOut: runsOut(update, nowMs),
	}
}

// ID is a refereed game's id, which is no secret. It is empty for an open game.
func (g *Game) ID() string { return g.id }

// Token is the secret that this handle sends. It is empty for an open game.
func (g *Game) Token() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.token
}

// Tokens are all the tokens of a refereed game. Only the handle that created it has them.
// Replacing one does not change the result of an earlier call.
func (g *Game) Tokens() *Tokens {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.tokens
}

// Setup is the game's name, players, table rules, clock and bots. A handle from [Client.ResumeGame] has none.
func (g *Game) Setup() *pb.Setup { return g.setup }

// Sides gives each seat's side: its place in the scores and its number among the winners.
// A handle from [Client.ResumeGame] has none until it catches up with a refereed game.
func (g *Game) Sides() []int32 {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.sides
}

// Update is the latest position that the handle has seen: its state, view, events, scores, turn and outcome.
// In a refereed game it also says who acted and when, the clocks, the bots' seats and whether play is paused.
// Until a round is over, View is nil for a token that may see no seat's cards.
func (g *Game) Update() *pb.Update {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.update
}

// Receipt is the server's signed word for the furthest position that the handle has seen.
// It is nil for an open game.
func (g *Game) Receipt() *pb.Receipt { return g.Update().GetReceipt() }

// TimeLeft is how long the seat to move has from now. It reports false if no clock runs.
func (g *Game) TimeLeft() (time.Duration, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return max(time.Until(g.runsOut), 0), g.update.DeadlineMs != nil
}

// Over reports whether the game has ended, as far as the handle has seen.
func (g *Game) Over() bool { return g.Update().GetOutcome() != nil }

// Sheet is an open game's score sheet so far. Only the handle from [Client.CreateGame] has one.
func (g *Game) Sheet() (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.sheet == nil {
		return "", errors.New("tablewright: only the handle that created an open game has its score sheet")
	}
	return strings.Join(g.sheet, "\n") + "\n", nil
}

// String gives the game's id and position, and no token.
func (g *Game) String() string {
	if g.isOpen() {
		return fmt.Sprintf("open game at position %d", g.Update().GetPosition())
	}
	return fmt.Sprintf("game %s at position %d", g.id, g.Update().GetPosition())
}

// Format prints [Game.String] for every verb.
func (g *Game) Format(out fmt.State, _ rune) { fmt.Fprint(out, g.String()) }

// MoveOption is a setting for the calls that act, such as [Game.Apply], and for [Game.LegalActions],
// [Game.Check] and [Game.Suggest].
type MoveOption func(*move)

type move struct {
	state   *pb.State
	receipt *pb.Receipt // The one that came with the state.
	seat    *int32
	note    string
	include *pb.Include
	level   pb.BotLevel
}

// ForSeat names the seat. By default it is the token's or, for the host and in an open game, the one to move.
func ForSeat(seat int32) MoveOption { return func(m *move) { m.seat = &seat } }

// WithNote gives the host's reason for an action, such as "timed out". The record keeps it.
func WithNote(note string) MoveOption { return func(m *move) { m.note = note } }

// At uses this update's position in place of the handle's latest. Give it when a watch may have moved
// the handle on since you chose the action: Apply then fails with [ErrStaleState], rather than act
// on a position that you have not seen.
func At(update *pb.Update) MoveOption {
	return func(m *move) { m.state, m.receipt = update.GetState(), update.GetReceipt() }
}

// Including asks for more with an action's update: the story, the legal actions, or some seats' views.
func Including(include *pb.Include) MoveOption { return func(m *move) { m.include = include } }

// WithLevel says which bot [Game.Suggest] asks. By default it is the quick one.
func WithLevel(level pb.BotLevel) MoveOption { return func(m *move) { m.level = level } }

func (g *Game) move(options []MoveOption) move {
	var m move
	At(g.Update())(&m)
	for _, option := range options {
		option(&m)
	}
	return m
}

// request has a new id, unless the last action has failed: the caller may be repeating that.
func (g *Game) request(m move, action *pb.Action, token string) *pb.ApplyRequest {
	request := &pb.ApplyRequest{State: m.state, Action: action, Token: token, Seat: m.seat, Note: m.note, Include: m.include}
	g.mu.Lock()
	defer g.mu.Unlock()
	request.RequestId, g.spareID = g.spareID, ""
	if request.RequestId == "" {
		request.RequestId = rand.Text()
	}
	if m.state != g.update.GetState() {
		request.Receipt = g.update.GetReceipt()
	}
	return request
}

// failed keeps the request's id for the next, and returns the error.
func (g *Game) failed(request *pb.ApplyRequest, err error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.spareID = request.GetRequestId()
	return err
}

// Apply takes an action, and returns the position that it led to. That is more than one ahead if the
// action has passed entries that are no move, such as a pause and its end.
func (g *Game) Apply(ctx context.Context, action *pb.Action, options ...MoveOption) (*pb.Update, error) {
	if g.isOpen() {
		if err := g.lock(ctx); err != nil {
			return nil, err
		}
		defer g.unlock()
	}
	m := g.move(options)
	request := g.request(m, action, g.Token())
	if g.signer != nil {
		var err error
		if request.Signature, err = g.signer.signAction(action, m.receipt); err != nil {
			return nil, err
		}
	}
	if g.isOpen() {
		if !proto.Equal(m.state, g.Update().GetState()) {
			return nil, refusal(codes.Aborted, pb.Reason_REASON_STALE_STATE, "The game has moved on. To branch, resume the earlier state.")
		}
		request.Include = &pb.Include{SheetLines: true}
		proto.Merge(request.Include, m.include)
	}
	reply, err := call(ctx, g.client, g.client.stub.Apply, request)
	if err != nil {
		return nil, g.failed(request, err)
	}
	if err := g.take(reply.GetUpdate(), 0); err != nil {
		return nil, err
	}
	return reply.GetUpdate(), nil
}

// ViewOf is what a seat may see of the handle's position. A seat's token may ask only for its own.
func (g *Game) ViewOf(ctx context.Context, seat int32) (*pb.View, error) {
	request := &pb.GetViewRequest{State: g.Update().GetState(), Token: g.Token(), Include: &pb.Include{Seats: []int32{seat}}}
	reply, err := call(ctx, g.client, g.client.stub.GetView, request)
	if err != nil {
		return nil, err
	}
	views := reply.GetUpdate().GetSeatViews()
	if len(views) == 0 {
		return nil, refusal(codes.Internal, pb.Reason_REASON_INTERNAL_ERROR, "The reply lacks the seat's view.")
	}
	return views[0].GetView(), nil
}

// LegalActions yields the actions that Apply accepts at this position, resigning and aborting aside.
// Ginny-O's plays come best first. Pages are fetched as the loop needs them, and an error ends it.
func (g *Game) LegalActions(ctx context.Context, options ...MoveOption) iter.Seq2[*pb.LegalAction, error] {
	m := g.move(options)
	return func(yield func(*pb.LegalAction, error) bool) {
		request := &pb.ListLegalActionsRequest{State: m.state, Token: g.Token(), Seat: m.seat}
		for {
			reply, err := call(ctx, g.client, g.client.stub.ListLegalActions, request)
			if err != nil {
				yield(nil, err)
				return
			}
			page := reply.GetLegalActions()
			for _, action := range page.GetActions() {
				if !yield(action, nil) {
					return
				}
			}
			if page.GetNextPageToken() == "" {
				return
			}
			// A caller who reads past the first page is likely to want them all.
			request = &pb.ListLegalActionsRequest{
				State: m.state, Token: g.Token(), Seat: m.seat, PageSize: largestPage, PageToken: page.GetNextPageToken(),
			}
		}
	}
}

// Check returns a move as [Game.LegalActions] would list it, with its points, and does not make it.
// A move that the rules forbid gets the error that [Game.Apply] would.
func (g *Game) Check(ctx context.Context, action *pb.Action, options ...MoveOption) (*pb.LegalAction, error) {
	m := g.move(options)
	request := &pb.CheckActionRequest{State: m.state, Action: action, Token: g.Token(), Seat: m.seat}
	reply, err := call(ctx, g.client, g.client.stub.CheckAction, request)
	return reply.GetLegalAction(), err
}

// Suggest returns a bot's move for the seat to move, chosen from its view alone. The quick bot goes by
// rules of thumb. For the strong one, which searches, add [WithLevel].
func (g *Game) Suggest(ctx context.Context, options ...MoveOption) (*pb.Action, error) {
	m := g.move(options)
	request := &pb.SuggestActionRequest{State: m.state, Token: g.Token(), Seat: m.seat, Level: m.level}
	reply, err := call(ctx, g.client, g.client.stub.SuggestAction, request)
	return reply.GetAction(), err
}

// CatchUp moves the handle to the latest position in the log, and returns what the handle then holds.
// An open game has no log, so its handle is always up to date.
func (g *Game) CatchUp(ctx context.Context) (*pb.Update, error) {
	if g.isOpen() {
		return g.Update(), nil
	}
	return g.CatchUpIncluding(ctx, nil)
}

// CatchUpIncluding is [Game.CatchUp], and asks for more with the update, as [Including] does.
// For an open game it returns the handle's position with those additions, and the handle stays as it is.
func (g *Game) CatchUpIncluding(ctx context.Context, include *pb.Include) (*pb.Update, error) {
	if g.isOpen() {
		reply, err := call(ctx, g.client, g.client.stub.GetView, &pb.GetViewRequest{State: g.Update().GetState(), Include: include})
		return reply.GetUpdate(), err
	}
	request := &pb.GetGameRequest{GameId: g.id, Token: g.Token(), Include: include, Receipt: g.Receipt()}
	reply, err := call(ctx, g.client, g.client.stub.GetGame, request)
	if err == nil {
		err = g.take(reply.GetUpdate(), reply.GetNowMs())
	}
	if err == nil {
		err = g.cut(ctx, include)
	}
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sides = reply.GetSides()
	return g.update, nil
}

func (g *Game) lock(ctx context.Context) error {
	select {
	case g.acting <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *Game) unlock() { <-g.acting }

func (g *Game) isOpen() bool { return g.id == "" }

func (g *Game) take(update *pb.Update, nowMs int64) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	ahead := update.GetPosition() - g.update.GetPosition()
	isOther := ahead == 0 && !bytes.Equal(update.GetReceipt().GetDigest(), g.update.GetReceipt().GetDigest())
	if isOther || ahead < 0 && update.GetOutcome() != nil {
		return refusal(codes.DataLoss, pb.Reason_REASON_LOG_LOST_ENTRIES, "The server contradicts this handle's receipt. Keep it, as the proof.")
	}
	if g.signer != nil {
		if err := g.signer.admit(update, g.setup); err != nil {
			return err
		}
	}
	if ahead >= 0 {
		g.update, g.runsOut = update, runsOut(update, nowMs)
		if g.sheet != nil {
			g.sheet = append(g.sheet, update.GetSheetLines()...)
		}
	}
	return nil
}

// runsOut needs no nowMs for the reply to an action, whose entry has just been made.
func runsOut(update *pb.Update, nowMs int64) time.Time {
	if update.GetDeadlineMs() == 0 {
		return time.Time{}
	}
	return time.Now().Add(time.Duration(update.GetDeadlineMs()-max(nowMs, update.GetTimeMs())) * time.Millisecond)
}
