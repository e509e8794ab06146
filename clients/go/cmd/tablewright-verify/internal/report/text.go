package report

import (
	"fmt"
	"slices"
	"strings"
)

// Text is the report for a terminal, without its errors.
func (r *Report) Text() string {
	if len(r.Games) == 0 {
		return ""
	}
	var lines, footnotes []string
	games := map[string]int{}
	for _, game := range r.Games {
		told := game.Tell()
		lines = append(lines, standings[game.Verdict].mark+" "+strings.Join(told.Facts, "  "))
		details := []string{told.Cause}
		for _, remark := range slices.Concat(told.Table, told.Keys) {
			details = append(details, remark.Text)
		}
		for _, detail := range append(details, told.Ledger.Text, told.Checked) {
			if detail != "" {
				lines = append(lines, "        "+detail)
			}
		}
		notes := told.Caveats
		if game.SignerVerified && game.Verdict != unsound {
			notes = append([]string{verifiedSigner}, notes...)
		}
		for _, note := range notes {
			if games[note]++; games[note] == 1 {
				footnotes = append(footnotes, note)
			}
		}
	}
	for _, broken := range r.BrokenRounds() {
		lines = append(lines, standings[unsound].mark+" "+broken)
	}
	lines = append(lines, "", r.Summary())
	for _, note := range footnotes {
		if games[note] < len(r.Games) {
			note += " (" + counted(games[note], "game") + ")"
		}
		lines = append(lines, note)
	}
	return strings.Join(lines, "\n") + "\n"
}

// Summary counts the games by their verdicts.
func (r *Report) Summary() string {
	games := map[string]int{}
	for _, game := range r.Games {
		games[game.Verdict]++
	}
	summary := fmt.Sprintf("%s: %d sound, %d unsound", counted(len(r.Games), "game"), games[sound], games[unsound])
	if games[unverified] > 0 {
		summary += fmt.Sprintf(", %d whose signer nobody vouches for", games[unverified])
	}
	if games[cannotJudge] > 0 {
		summary += fmt.Sprintf(", %d that this verifier cannot judge", games[cannotJudge])
	}
	if broken := len(r.RoundFindings); broken > 0 {
		summary += ", and " + counted(broken, "finding") + " against their rounds"
	}
	return summary + "."
}
