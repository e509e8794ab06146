package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// All times are in milliseconds.
const (
	shortestTurn = 10
	longestTime  = 14 * 24 * 3600 * 1000
)

type clock struct {
	setting *pb.Clock
	// banks are by seat, as if the turn under way had not begun.
	banks []int64
	spent int64
	aside int64
	// unplaced is the time that has run for unknown movers. Any seat may have that much less than it seems to.
	unplaced int64
}

func newClock(setting *pb.Clock, players int) *clock {
	return &clock{setting: setting, banks: slices.Repeat([]int64{setting.GetBankMs()}, players)}
}

func isValidClock(setting *pb.Clock) bool {
	times := []int64{setting.GetMoveMs(), setting.GetBankMs(), setting.GetIncrementMs()}
	return slices.Min(times) >= 0 && slices.Max(times) <= longestTime &&
		setting.GetMoveMs()+setting.GetBankMs() >= shortestTurn
}

func (c *clock) forfeits() bool { return c.setting.GetOnTimeout() == pb.OnTimeout_ON_TIMEOUT_FORFEIT }

func (c *clock) left(mover int32) int64 { return c.setting.GetMoveMs() + c.banks[mover] - c.spent }

// spend lets no late seat run up a debt.
func (c *clock) spend(mover int32, passed int64) { c.spent += min(passed, c.left(mover)) }

func (c *clock) takeBack(mover int32) {
	c.spend(mover, c.aside)
	c.aside = 0
}

func (c *clock) endTurn(mover int32, earnsIncrement bool) {
	c.banks[mover] -= max(c.spent-c.setting.GetMoveMs(), 0)
	if earnsIncrement {
		c.banks[mover] += c.setting.GetIncrementMs()
	}
	c.spent, c.aside = 0, 0
}
