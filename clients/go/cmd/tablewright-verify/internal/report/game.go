package report

import (
	"slices"
	"strings"

	"github.com/tablewright/tablewright/clients/go/record"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// The verdicts.
const (
	sound       = "sound"
	unverified  = "unverified"
	unsound     = "unsound"
	cannotJudge = "cannot_judge"
)

var standings = map[string]struct {
	mark     string
	exitCode int
}{
	sound:       {"sound  ", 0},
	unsound:     {"UNSOUND", 1},
	unverified:  {"UNVERIFIED", 2},
	cannotJudge: {"CANNOT JUDGE", 2},
}

// Game describes one game as far as it is sound.
type Game struct {
	Verdict         string       `json:"verdict"`
	Ruleset         *string      `json:"game"`
	Finished        bool         `json:"finished"`
	Scores          []int32      `json:"scores"`
	Winners         []int32      `json:"winners"`
	Findings        []*finding   `json:"findings"`
	CannotJudge     *finding     `json:"cannot_judge"`
	Source          *string      `json:"source"`
	Number          *int         `json:"number"`
	GameID          string       `json:"game_id"`
	Players         []string     `json:"players"`
	Ending          *string      `json:"ending"`
	Positions       int          `json:"positions"`
	OwnMoves        []int        `json:"own_moves"`
	HostMoves       []int        `json:"host_moves"`
	HostActions     []hostAction `json:"host_actions"`
	Timeouts        []int        `json:"timeouts"`
	BotMoves        []int        `json:"bot_moves"`
	Round           []string     `json:"round"`
	Signing         *signing     `json:"signing"`
	PlayerKeys      []*keyCheck  `json:"player_keys"`
	KeyID           *string      `json:"key_id"`
	SignerVerified  bool         `json:"signer_verified"`
	DealsChecked    bool         `json:"deals_checked"`
	RulesChecked    bool         `json:"rules_checked"`
	ReceiptsChecked int          `json:"receipts_checked"`
	Caveats         []string     `json:"caveats"`

	verdict *record.Verdict
	// notGiven are the games of its round that the report has no record of.
	notGiven []string
}

type finding struct {
	Reason   string `json:"reason"`
	Position int32  `json:"position"`
	Message  string `json:"message"`
}

type hostAction struct {
	Position int32  `json:"position"`
	Action   string `json:"action"`
	Seat     *int32 `json:"seat"`
	TimeMs   *int64 `json:"time_ms"`
}

func describe(verdict *record.Verdict, keys []playerKey) *Game {
	g := &Game{
		GameID: verdict.ID, Finished: verdict.Finished, Positions: len(verdict.Entries), KeyID: unlessZero(verdict.KeyID),
		SignerVerified: verdict.SignerPinned, DealsChecked: verdict.DealsChecked, ReceiptsChecked: verdict.ReceiptsChecked,
		Scores: []int32{}, Winners: []int32{}, Findings: []*finding{}, Players: []string{}, HostActions: []hostAction{},
		PlayerKeys: []*keyCheck{}, verdict: verdict,
	}
	if found := verdict.Finding; found != nil {
		g.Findings = []*finding{{found.Reason, found.Position, sentence(found.Message)}}
	}
	if unknown := verdict.Unknown; unknown != nil {
		g.CannotJudge = &finding{unknown.Reason, unknown.Position, sentence(unknown.Message)}
	}
	g.noteEntries(verdict.Entries)
	g.Signing = newSigning(verdict)
	g.checkKeys(keys)
	switch {
	case len(g.Findings) > 0:
		g.Verdict = unsound
	case g.CannotJudge != nil:
		g.Verdict = cannotJudge
	case !g.SignerVerified:
		g.Verdict = unverified
	default:
		g.Verdict = sound
	}
	g.Caveats = g.caveats()
	return g
}

func (g *Game) noteEntries(entries []*pb.Entry) {
	if len(entries) > 0 {
		setup, last := entries[0].GetSetup(), entries[len(entries)-1]
		g.Ruleset, g.Players, g.Scores = new(setup.GetRuleset()), setup.GetPlayers(), append(g.Scores, last.GetScores()...)
		g.Round = setup.GetRound()
		for _, event := range last.GetEvents() {
			if outcome := event.GetEnded(); outcome != nil {
				g.Ending, g.Winners = new(wordOf(outcome.GetEnding(), "ENDING_")), append(g.Winners, outcome.GetWinners()...)
			}
		}
	}
	movesBy := map[pb.Sender]*[]int{
		pb.Sender_SENDER_SEAT: &g.OwnMoves, pb.Sender_SENDER_HOST: &g.HostMoves,
		pb.Sender_SENDER_CLOCK: &g.Timeouts, pb.Sender_SENDER_BOT: &g.BotMoves,
	}
	for _, moves := range movesBy {
		*moves = make([]int, len(g.Players))
	}
	for _, entry := range entries {
		if entry.Seat != nil && isMove(entry) {
			(*movesBy[entry.GetSender()])[entry.GetSeat()]++
		}
		if name := hostsAction(entry); name != "" {
			given := entry.GetAction().GetTable().GetGiveTime().GetTimeMs()
			g.HostActions = append(g.HostActions, hostAction{entry.GetPosition(), name, entry.Seat, unlessZero(given)})
		}
	}
}

func isMove(entry *pb.Entry) bool { return entry.GetAction().GetTable() == nil }

// hostsAction names what the host did, unless it sent a move of the game's rules.
func hostsAction(entry *pb.Entry) string {
	switch action, table := entry.GetAction(), entry.GetAction().GetTable(); {
	case entry.GetSender() != pb.Sender_SENDER_HOST:
	case action.GetResign() != nil:
		return "resign"
	case action.GetAbort() != nil:
		return "abort"
	case table.GetComeBack() != nil:
		return "return"
	case table.GetTokenReplaced().GetHost():
		return "host_token_replaced"
	case table != nil:
		message := table.ProtoReflect()
		return string(message.WhichOneof(message.Descriptor().Oneofs().ByName("kind")).Name())
	}
	return ""
}

// cause is why the game is unsound or cannot be judged, or nil.
func (g *Game) cause() *finding {
	if len(g.Findings) > 0 {
		return g.Findings[0]
	}
	return g.CannotJudge
}

// isToldInPart is false of a plug-in's game, and after a move by another player's key or a bad proof: none
// keeps an entry from being checked.
func (g *Game) isToldInPart() bool {
	found, unknown := g.verdict.Finding, g.verdict.Unknown
	return found != nil && found.Cause != record.BadProof || unknown != nil && int(unknown.Position) >= g.Positions
}

func (g *Game) caveats() (caveats []string) {
	// With a finding too: a stranger could sign a cheat, to frame a server.
	isTold := slices.ContainsFunc(g.Findings, func(found *finding) bool { return found.Reason == "UNTRUSTED_KEY" })
	if g.KeyID != nil && !g.SignerVerified && !isTold {
		caveats = append(caveats, unverifiedSigner)
	}
	if g.cause() == nil && !g.DealsChecked && (g.Signing == nil || g.Signing.Dealt) {
		caveats = append(caveats, uncheckedDeals)
	}
	return append(caveats, uncheckedRules)
}

// wordOf is an enum's value in lower case, without its prefix.
func wordOf(value interface{ String() string }, prefix string) string {
	return strings.ToLower(strings.TrimPrefix(value.String(), prefix))
}

// unlessZero gives a null in JSON for the zero value.
func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
