package record

import (
	"cmp"

	"github.com/tablewright/tablewright/clients/go/internal/ledger"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const (
	mostChanges      = 4
	mostReplacements = 256
)

// match is what "Following the table" in docs/records.md says to keep, under the same names.
type match struct {
	setup *pb.Setup
	seats []seat
	// clock is nil in a game that has none.
	clock        *clock
	paused       bool
	finishing    bool
	replacements int
	// mover is the seat whose turn it is just before the entry in hand, or unknownMover.
	mover int32
	// roster is nil where players do not sign.
	roster   *roster
	digestAt func(position int32) []byte
}

type seat struct {
	isBot, away, warned, withdrawn bool
	changes                        int
}

// verifyMatch checks all that needs neither the seed nor the game's rules. digestAt gives an entry's digest.
// The roster is as the sound entries leave it.
func verifyMatch(entries []*pb.Entry, digestAt func(position int32) []byte) (*roster, *Finding) {
	m, found := newMatch(entries[0])
	if found != nil {
		return nil, found
	}
	m.digestAt = digestAt
	movers := findMovers(entries)
	for position := 1; position < len(entries) && found == nil; position++ {
		found = m.take(entries[position], entries[position-1], movers[position])
	}
	return m.roster, found
}

func newMatch(creation *pb.Entry) (m *match, found *Finding) {
	if found = cmp.Or(checkFields(creation), checkNames(creation), checkRound(creation)); found != nil {
		return nil, found
	}
	setup := creation.GetSetup()
	m = &match{setup: setup, seats: make([]seat, len(setup.GetPlayers())), paused: setup.GetStartPaused()}
	for _, bot := range setup.GetBots() {
		switch seat := bot.GetSeat(); {
		case !isSeat(seat, len(m.seats)):
			return nil, fault(creation, noSuchSeat, "a bot's seat %d does not exist", seat)
		case m.seats[seat].isBot:
			return nil, fault(creation, badBot, "a bot's seat %d is named twice", seat)
		}
		m.seats[bot.GetSeat()].isBot = true
	}
	if m.roster, found = newRoster(creation, m.seats); found != nil {
		return nil, found
	}
	if event := setup.GetEvent(); event != "" && !ledger.IsEvent(event) {
		return nil, fault(creation, badEvent, "the event's name is not one that a server allows")
	}
	if setting := setup.GetClock(); setting != nil {
		if !isValidClock(setting) {
			return nil, fault(creation, badClock, "the clock's times are out of range")
		}
		m.clock = newClock(setting, len(m.seats))
	}
	return m, nil
}

func (m *match) take(entry, before *pb.Entry, mover int32) *Finding {
	if endsGame(before) {
		return fault(entry, gameOver, "the game has already ended")
	}
	if m.mover = mover; m.roster.awaitsDeal() {
		m.mover = unknownMover
	}
	if found := cmp.Or(checkFields(entry), checkGame(entry, m.setup), m.roster.checkSignature(entry, m.digestAt), checkSender(entry, len(m.seats))); found != nil {
		return found
	}
	if found := cmp.Or(m.roster.admit(entry), m.runClock(entry, entry.GetTimeMs()-before.GetTimeMs()), m.checkStillIn(entry)); found != nil {
		return found
	}
	if !isTableAction(entry) {
		return m.takeMove(entry)
	}
	if found := m.takeTableAction(entry); found != nil {
		return found
	}
	return m.roster.closeIfFull(entry, m.botHolds)
}

func (m *match) checkStillIn(entry *pb.Entry) *Finding {
	if entry.Seat == nil || !m.seats[entry.GetSeat()].withdrawn {
		return nil
	}
	switch kind := deedOf(entry); {
	case kind == tokenReplaced || kind == sit || kind == cut:
		return nil
	case entry.GetSender() == byClock:
		return fault(entry, earlyTimeout, "seat %d times out, but has withdrawn", entry.GetSeat())
	case kind == gameMove:
		return fault(entry, outOfTheGame, "seat %d moves, but has withdrawn", entry.GetSeat())
	}
	return fault(entry, illegalAction, "`%s` is for seat %d, which has withdrawn", deedOf(entry), entry.GetSeat())
}

func (m *match) botHolds(seat int32) bool {
	return m.seats[seat].isBot || m.seats[seat].away || m.finishing && seat == m.mover
}

// clockRuns gives an unknown mover the benefit of the doubt.
func (m *match) clockRuns() bool {
	return m.clock != nil && !m.paused && !m.roster.awaitsDeal() && (m.mover == unknownMover || !m.seats[m.mover].isBot)
}

func (m *match) runClock(entry *pb.Entry, passed int64) *Finding {
	if m.clock == nil {
		return nil
	}
	if passed < 0 {
		return fault(entry, wrongTime, "the entry is %d ms older than the one before it", -passed)
	}
	if deedOf(entry) == outage {
		lost := entry.GetAction().GetTable().GetOutage().GetTimeMs()
		if lost < 1 || lost > passed {
			return fault(entry, wrongTime, "an outage of %d ms does not fit in the %d ms since the entry before", lost, passed)
		}
		passed -= lost
	}
	switch {
	case !m.clockRuns():
	case m.mover == unknownMover:
		m.clock.unplaced += passed
	case m.botHolds(m.mover):
		m.clock.aside += passed
	default:
		m.clock.spend(m.mover, passed)
	}
	return nil
}

func (m *match) takeTableAction(entry *pb.Entry) *Finding {
	kind, seat := deedOf(entry), entry.GetSeat()
	switch {
	case kind == giveTime && m.clock == nil:
		return fault(entry, noEffect, "time is given in a game with no clock")
	case entry.Seat != nil && m.seats[seat].isBot:
		return botSeat(entry)
	}
	switch kind {
	case sit:
		if m.roster.places[seat].key == nil && m.seats[seat].away {
			m.comeBack(seat)
		}
		return m.roster.sit(entry)
	case cut:
		return m.roster.takeCut(entry)
	case leave, comeBack:
		return m.setAway(entry, kind == leave)
	case pause, resume:
		if m.paused == (kind == pause) {
			return fault(entry, noEffect, "`%s` changes nothing here", kind)
		}
		m.paused = kind == pause
	case giveTime:
		given := entry.GetAction().GetTable().GetGiveTime().GetTimeMs()
		if given < 1 || given > longestTime {
			return fault(entry, badClock, "the %d ms given are out of range", given)
		}
		m.clock.banks[seat] += given
	case tokenReplaced:
		if m.replacements++; m.replacements > mostReplacements {
			return fault(entry, limitExceeded, "a game's tokens may be replaced %d times", mostReplacements)
		}
		return m.roster.inviteAgain(entry)
	case outage:
		if !m.clockRuns() {
			return fault(entry, wrongTime, "an outage is given back with no clock running")
		}
	}
	return nil
}

func (m *match) setAway(entry *pb.Entry, away bool) *Finding {
	number := entry.GetSeat()
	seat := &m.seats[number]
	if entry.GetSender() == bySeat {
		seat.changes++
	}
	switch {
	case seat.away == away:
		return fault(entry, noEffect, "`%s` changes nothing for seat %d", deedOf(entry), number)
	case away && m.clock != nil && m.clock.forfeits() && number == m.mover && m.clock.left(number) == 0:
		return fault(entry, outOfTime, "seat %d leaves when its forfeit is due", number)
	case seat.changes > mostChanges:
		return fault(entry, limitExceeded, "a seat may leave or return %d times between two moves", mostChanges)
	case away:
		seat.away = true
	default:
		m.comeBack(number)
	}
	return nil
}

func (m *match) comeBack(seat int32) {
	if m.clock != nil && seat == m.mover {
		m.clock.takeBack(seat)
	}
	m.seats[seat].away = false
}

func (m *match) takeMove(entry *pb.Entry) *Finding {
	kind, sender, seat := deedOf(entry), entry.GetSender(), entry.GetSeat()
	switch {
	case kind != abort && m.roster.awaitsDeal():
		return fault(entry, awaitingPlayers, "seat %d moves before the first deal", seat)
	case sender == byClock:
		if found := m.checkTimeOut(entry); found != nil {
			return found
		}
	case kind != gameMove:
		if sender == bySeat && m.seats[seat].isBot {
			return botSeat(entry)
		}
	case m.paused:
		return fault(entry, gamePaused, "seat %d moves while the game is paused", seat)
	case sender == byBot && !m.botHolds(seat):
		return fault(entry, wrongSender, "a bot moves for seat %d, which no bot holds", seat)
	case sender != byBot && m.botHolds(seat):
		return fault(entry, heldByBot, "a person moves for seat %d, which the bot holds", seat)
	}
	if kind == gameMove {
		m.afterMove(sender, endsTurn(m.setup, entry))
	} else if isWithdrawal(entry) {
		m.withdraw(seat)
	}
	return nil
}

// withdraw knows the mover only in a forfeit. Otherwise nobody has been charged for the turn.
func (m *match) withdraw(seat int32) {
	m.seats[seat].withdrawn, m.seats[seat].away = true, false
	if m.clock != nil && seat == m.mover {
		m.clock.endTurn(seat, false)
	}
}

func (m *match) checkTimeOut(entry *pb.Entry) *Finding {
	switch seat := entry.GetSeat(); {
	case !m.clockRuns() || seat != m.mover || m.botHolds(seat):
		return fault(entry, earlyTimeout, "seat %d times out, but has no deadline", seat)
	case m.clock.left(seat) > m.clock.unplaced:
		return fault(entry, earlyTimeout, "seat %d times out with %d ms left", seat, m.clock.left(seat))
	case m.clock.forfeits() != (deedOf(entry) == resign):
		return fault(entry, wrongSender, "the time-out does not do what the clock's `on_timeout` says")
	}
	return nil
}

// afterMove has a known mover, since a move names its seat.
func (m *match) afterMove(sender pb.Sender, endsTurn bool) {
	for seat := range m.seats {
		m.seats[seat].changes = 0
	}
	switch mover := &m.seats[m.mover]; sender {
	case byClock:
		m.finishing, mover.away, mover.warned = true, mover.warned, !mover.warned
	case bySeat, byHost:
		mover.warned = false
	}
	if endsTurn {
		if m.clock != nil {
			m.clock.endTurn(m.mover, sender != byBot || m.finishing)
		}
		m.finishing = false
	}
}

func botSeat(entry *pb.Entry) *Finding {
	return fault(entry, heldByBot, "seat %d is a bot's for the whole game", entry.GetSeat())
}
