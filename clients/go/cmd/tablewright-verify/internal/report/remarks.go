package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	verifiedSigner   = "The signer is verified: its key is pinned."
	unverifiedSigner = "The signer is unverified: anyone can make a key. Give the server's public keys too."
	unsignedTable    = "Players do not sign, so the record cannot show who chose each move, or that the seed was fair."
	uncheckedDeals   = "The seed is not revealed, so the deals and draws are not checked against the commitment."
	uncheckedRules   = "The game's rules are not checked: only `tablewright audit` tells whether each move was legal, and the score right."
)

var byTheHost = map[string]string{
	"give_time":           "The host gave WHO more time",
	"token_replaced":      "The host replaced WHO's token",
	"host_token_replaced": "The host replaced the host's own token",
	"leave":               "The host handed WHO's seat to the bot",
	"return":              "The host gave WHO the seat back",
	"pause":               "The host paused the game",
	"resume":              "The host resumed the game",
	"resign":              "The host resigned for WHO",
	"abort":               "The host aborted the game",
}

// Remark is a sentence or a few, which are safe to print.
type Remark struct {
	Text      string `json:"text"`
	IsWarning bool   `json:"isWarning"`
}

func remark(isWarning bool, sentences ...string) Remark {
	return Remark{Safe(strings.TrimSpace(strings.Join(sentences, " "))), isWarning}
}

// Telling is a game in words. All of them are safe to print.
type Telling struct {
	Verdict string `json:"verdict"`
	// AwaitsSeed is true if the deals are not checked, since the game is unfinished.
	AwaitsSeed bool `json:"awaitsSeed"`
	// Facts are the game's id, its name, its score and so on.
	Facts []string `json:"facts"`
	// Cause is why it is unsound or cannot be judged.
	Cause string `json:"cause"`
	// Keys answer for the players' keys that were given.
	Keys []Remark `json:"keys"`
	// Table is who sat where, and who moved.
	Table []Remark `json:"table"`
	// Ledger is what the record's proof shows. It has no text if the checks stopped before the proof.
	Ledger Remark `json:"ledger"`
	// Checked lists the checks that have passed, unless one has failed.
	Checked string   `json:"checked"`
	Caveats []string `json:"caveats"`
}

// Tell puts the game in words.
func (g *Game) Tell() Telling {
	t := Telling{Verdict: g.Verdict, Facts: g.facts(), Keys: g.keyRemarks(), Ledger: g.ledgerRemark(), Checked: g.checked(), Caveats: g.Caveats}
	t.AwaitsSeed = slices.Contains(g.Caveats, uncheckedDeals)
	if cause := g.cause(); cause != nil {
		t.Cause = Safe(fmt.Sprintf("position %d: %s: %s", cause.Position, cause.Reason, cause.Message))
	}
	if g.Signing != nil {
		t.Table = g.signingRemarks()
	} else if g.Positions > 0 {
		t.Table = append([]Remark{remark(false, unsignedTable)}, g.unchosenMoves()...)
	}
	t.Table = slices.Concat(g.roundRemarks(), t.Table, g.hostRemarks())
	return t
}

func (g *Game) facts() []string {
	facts := []string{g.GameID}
	if g.Ruleset != nil {
		facts = append(facts, Safe(fmt.Sprintf("%.40s", *g.Ruleset)))
	}
	if len(g.Scores) > 0 {
		facts = append(facts, "score "+strings.Trim(fmt.Sprint(g.Scores), "[]"), Safe(g.result()))
	}
	if g.ReceiptsChecked > 0 && g.verdict.Finding == nil {
		facts = append(facts, "agrees with "+counted(g.ReceiptsChecked, "receipt"))
	}
	return facts
}

func (g *Game) result() string {
	var winners []string
	for seat, name := range g.Players {
		if slices.Contains(g.Winners, int32(seat%len(g.Scores))) {
			winners = append(winners, name)
		}
	}
	switch {
	case len(winners) > 0:
		return "won by " + strings.Join(winners, " and ")
	case g.Finished && *g.Ending == "aborted":
		return "aborted"
	case g.Finished:
		return "won by nobody"
	case !g.isToldInPart():
		return "unfinished"
	case g.verdict.Finding != nil:
		return "before the finding"
	}
	return "as far as it can be judged"
}

// ledgerRemark warns where a game might pass for one that a ledger holds.
func (g *Game) ledgerRemark() Remark {
	if len(g.Findings) > 0 || g.isToldInPart() {
		return Remark{}
	}
	proof, event := g.verdict.Proof, g.verdict.Entries[0].GetSetup().GetEvent()
	switch {
	case proof == nil && event == "":
		return remark(false, "The record has no proof that the game is in a ledger.")
	case proof == nil:
		return remark(true, fmt.Sprintf("The game names the event '%s', but the record has no proof that it is in a ledger.", event))
	case event == "":
		event = "no event"
	default:
		event = "the event '" + event + "'"
	}
	shown := fmt.Sprintf("in %s, and its start and end are among the first %d leaves of %s.", event, proof.Size, proof.Origin)
	if !proof.SignerPinned {
		return remark(true, "The record claims that the game is", shown, "No pinned key has signed that ledger's head, so it proves nothing.")
	}
	return remark(false, "The game is", shown, "A pinned key has signed that ledger's head.")
}

func (g *Game) checked() string {
	if len(g.Findings) > 0 || g.isToldInPart() {
		return ""
	}
	checks := []string{"the chain", "the server's signature", "who sent each action", "any clocks"}
	if g.ReceiptsChecked > 0 {
		checks = append(checks, "the receipts")
	}
	if g.Signing != nil {
		checks = append(checks, "the roster")
		if !g.isInRound() {
			checks = append(checks, "the cuts")
		}
		checks = append(checks, "each player's signature", "that what was signed was played")
	}
	if g.Finished {
		checks = append(checks, "the committed seed")
	}
	if g.DealsChecked && (g.Signing == nil || g.Signing.Dealt) {
		checks = append(checks, "every deal and draw")
	}
	last := len(checks) - 1
	checked := fmt.Sprintf("Checked: %s, and %s.", strings.Join(checks[:last], ", "), checks[last])
	if g.CannotJudge != nil {
		checked += " Not checked: that the deals came from the seed."
	}
	return checked
}

func (g *Game) unchosenMoves() (remarks []Remark) {
	for _, each := range append([]tally{{"The host sent", "move", g.HostMoves}}, g.byTheServer()...) {
		var shares []string
		for seat, count := range each.bySeat {
			if count > 0 {
				shares = append(shares, counted(count, each.noun)+" for "+g.Players[seat])
			}
		}
		if shares != nil {
			remarks = append(remarks, remark(true, each.opening, strings.Join(shares, ", ")+"."))
		}
	}
	return remarks
}

type tally struct {
	opening, noun string
	bySeat        []int
}

func (g *Game) byTheServer() []tally {
	return []tally{{"The clock called", "time-out", g.Timeouts}, {"A bot made", "move", g.BotMoves}}
}

// hostRemarks has one for each kind of action and each seat, in the order in which they first came.
func (g *Game) hostRemarks() (remarks []Remark) {
	var deeds []string
	counts, given := map[string]int{}, map[string]time.Duration{}
	for _, action := range g.HostActions {
		who := "the spectator"
		if action.Seat != nil {
			if who = g.Players[*action.Seat]; action.Action == "token_replaced" && g.Signing != nil && !g.Signing.Seats[*action.Seat].Named {
				continue // It is told as an invitation.
			}
		}
		deed := strings.Replace(byTheHost[action.Action], "WHO", who, 1)
		if counts[deed]++; counts[deed] == 1 {
			deeds = append(deeds, deed)
		}
		if action.TimeMs != nil {
			given[deed] += time.Duration(*action.TimeMs) * time.Millisecond
		}
	}
	for _, deed := range deeds {
		text := deed
		if counts[deed] > 1 {
			text += " " + counted(counts[deed], "time")
		}
		if given[deed] > 0 {
			text += fmt.Sprintf(", %v in all", given[deed])
		}
		remarks = append(remarks, remark(true, text+"."))
	}
	return remarks
}
