package report

import (
	"fmt"
	"slices"
	"strings"
)

// roundFinding is against two games together, since either may be the false one.
type roundFinding struct {
	Source  string `json:"source"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// terms are equal for all the games of an honest round, and empty for a game that is in none.
type terms struct{ games, commitment, rules string }

func (g *Game) isInRound() bool { return len(g.Round) > 0 }

func (g *Game) terms() terms {
	if !g.isInRound() {
		return terms{}
	}
	first := g.verdict.Entries[0]
	setup := first.GetSetup()
	rules := fmt.Sprintf("%q %d %d %q", setup.GetRuleset(), setup.GetRulesVersion(), len(g.Players), setup.GetTableRules())
	return terms{strings.Join(g.Round, " "), string(first.GetCommitment()), rules}
}

func (t terms) difference(other terms) string {
	switch {
	case other.games == "":
		return "is in no round"
	case other.games != t.games:
		return "lists other games"
	case other.commitment != t.commitment:
		return "has another seed, and so other deals"
	}
	return "has other rules, or another number of players"
}

// compareRounds holds only sound games against each other, since anyone could have made the rest.
func (r *Report) compareRounds() {
	termsOf, told := map[string][]terms{}, map[[2]terms]bool{}
	for _, game := range r.Games {
		if game.Verdict == sound {
			termsOf[game.GameID] = append(termsOf[game.GameID], game.terms())
		}
	}
	for _, game := range r.Games {
		own := game.terms()
		for _, id := range game.Round {
			for _, other := range termsOf[id] {
				if game.Verdict == sound && other != own && !told[[2]terms{own, other}] {
					told[[2]terms{own, other}], told[[2]terms{other, own}] = true, true
					message := fmt.Sprintf("The game %s lists %s in its round, but that game %s.", game.GameID, id, own.difference(other))
					r.RoundFindings = append(r.RoundFindings, roundFinding{*game.Source, "BROKEN_ROUND", message})
				}
			}
		}
	}
}

func (r *Report) noteGamesNotGiven() {
	given := map[string]bool{}
	for _, game := range r.Games {
		given[game.GameID] = true
	}
	for _, game := range r.Games {
		game.notGiven = slices.DeleteFunc(slices.Clone(game.Round), func(id string) bool { return given[id] })
		for _, id := range game.notGiven {
			if game.cause() == nil && !slices.Contains(r.NotGiven, id) {
				r.NotGiven = append(r.NotGiven, id)
			}
		}
	}
}

// BrokenRounds are sentences, which are safe to print.
func (r *Report) BrokenRounds() []string {
	sentences := []string{}
	for _, found := range r.RoundFindings {
		sentences = append(sentences, Safe(fmt.Sprintf("%s: %s: %s", found.Source, found.Reason, found.Message)))
	}
	return sentences
}

// roundRemarks warn, since signatures may lead a player to think that the seed was fair.
func (g *Game) roundRemarks() []Remark {
	if !g.isInRound() {
		return nil
	}
	sentences := []string{
		fmt.Sprintf("The game shared its deals with %s.", counted(len(g.Round)-1, "other")),
		"No player cut them, so the operator could have chosen them.",
	}
	if lacking := len(g.notGiven); lacking > 0 {
		sentences = append(sentences, fmt.Sprintf("Not given, and so not compared with it: %s.", counted(lacking, "game")))
	}
	return []Remark{remark(true, sentences...)}
}
