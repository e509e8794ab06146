package report

import "fmt"

var hintSentences = map[string]string{
	"none":  "The table gave no hints.",
	"quick": "The table allowed only the quick bot's hints.",
	"any":   "The table allowed any hint, even the strong bot's.",
}

var cutSentences = map[string]string{
	cutInDeals:  "Its cut went into the deals.",
	cutRecorded: "Its cut is recorded.",
	cutPromised: "No cut is recorded for this seat.",
	noCut:       "It had no part in the shuffle.",
}

func (g *Game) signingRemarks() []Remark {
	remarks := []Remark{remark(false, append([]string{"Players sign.", hintSentences[g.Signing.Hints]}, g.progress()...)...)}
	for number := range g.Players {
		remarks = append(remarks, g.seatRemark(number))
	}
	for _, each := range g.Signing.Invitations {
		made := fmt.Sprintf("At position %d the host replaced the invitation to %s's seat.", each.Position, g.Players[each.Seat])
		taken := "No key sat down with it."
		if each.TakenBy != nil {
			taken = fmt.Sprintf("The key %s took the seat at position %d.", *each.TakenBy, *each.TakenAt)
		}
		remarks = append(remarks, remark(true, made, taken))
	}
	return remarks
}

func (g *Game) progress() []string {
	nothing := "Nothing has been dealt:"
	if g.Finished {
		nothing = "Nothing was dealt:"
	}
	switch {
	case g.isToldInPart():
		return []string{fmt.Sprintf("Before position %d:", g.Positions)}
	case g.Signing.Dealt:
		return nil
	case g.Signing.Closed:
		return []string{nothing, "a promised cut is missing. The record cannot show who held it back, and blames nobody."}
	}
	return []string{nothing, "a seat is empty."}
}

func (g *Game) seatRemark(number int) Remark {
	seat, name := g.Signing.Seats[number], g.Players[number]+":"
	key, others := seat.Key, g.movesOfOthers(number, seat.OtherKeys)
	subject := "the key"
	if seat.Named {
		subject = "the named key"
	}
	var own []string
	switch {
	case seat.Bot && g.Signing.Dealt:
		return remark(false, name, "a bot's seat, with", counted(g.BotMoves[number], "move")+".")
	case seat.Bot:
		return remark(false, name, "a bot's seat.")
	case key == nil:
		own = []string{name, "no key holds the seat."}
	case key.SatAt == nil:
		own = []string{name, subject, key.Fingerprint, "has not sat down."}
	case g.Signing.Dealt:
		own = []string{name, subject, key.Fingerprint, "signed", counted(key.Moves, "move") + ".", g.cutSentence(key.Cut)}
	case g.Signing.Closed:
		own = []string{name, subject, key.Fingerprint, "sat down.", cutSentences[key.Cut]}
	default:
		own = []string{name, subject, key.Fingerprint, "sat down."}
	}
	tookPart := key != nil && (key.Cut == cutInDeals || key.Cut == cutRecorded || g.isInRound() && key.SatAt != nil)
	return remark(len(others) > 0 || !tookPart, append(own, others...)...)
}

// cutSentence is empty in a round, whose own remark says that nobody cut.
func (g *Game) cutSentence(cut string) string {
	if g.isInRound() {
		return ""
	}
	return cutSentences[cut]
}

// movesOfOthers tells what these keys, the clock and the bot did in a seat.
func (g *Game) movesOfOthers(seat int, keys []*seatKey) (sentences []string) {
	for _, key := range keys {
		sentences = append(sentences, fmt.Sprintf("Another key, %s, signed %s.", key.Fingerprint, counted(key.Moves, "move")))
	}
	for _, each := range g.byTheServer() {
		if count := each.bySeat[seat]; count > 0 {
			sentences = append(sentences, fmt.Sprintf("%s %s.", each.opening, counted(count, each.noun)))
		}
	}
	return sentences
}

func (g *Game) keyRemarks() (remarks []Remark) {
	for _, check := range g.PlayerKeys {
		name, subject := g.Players[check.Seat], "Your key "+check.Fingerprint
		if g.Signing == nil {
			remarks = append(remarks, remark(true, subject, fmt.Sprintf("shows nothing of %s's moves: players did not sign.", name)))
			continue
		}
		if g.isToldInPart() {
			subject = fmt.Sprintf("Before position %d, your key %s", g.Positions, check.Fingerprint)
		}
		unsigned := check.OtherKeysMoves + g.BotMoves[check.Seat] + g.Timeouts[check.Seat]
		share := fmt.Sprintf("sat in %s's seat, which has made no move.", name)
		switch {
		case !check.Sat:
			share = fmt.Sprintf("did not sit in %s's seat.", name)
		case unsigned > 0:
			share = fmt.Sprintf("did not sign every move in %s's name: it signed %d.", name, check.Moves)
		case check.Moves > 0:
			share = fmt.Sprintf("signed every move in %s's name, %d in all.", name, check.Moves)
		}
		sentences := append([]string{subject, share}, g.movesOfOthers(check.Seat, check.otherKeys)...)
		tookPart := check.Cut == cutInDeals || g.isInRound() && check.Sat
		remarks = append(remarks, remark(unsigned > 0 || !tookPart, append(sentences, g.cutSentence(check.Cut))...))
	}
	return remarks
}
