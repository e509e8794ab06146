package record

import (
	"slices"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// unknownMover stands for a seat that only the game's rules could name.
const unknownMover = -1

// findMovers gives the seat whose turn it is just before each entry.
func findMovers(entries []*pb.Entry) []int32 {
	setup := entries[0].GetSetup()
	movers, players := make([]int32, len(entries)), len(setup.GetPlayers())
	if mover := firstChosen(entries); isSeat(mover, players) {
		for position, entry := range entries {
			movers[position] = mover
			if deedOf(entry) == gameMove && endsTurn(setup, entry) {
				mover = (mover + 1) % int32(players)
			}
		}
		return movers
	}
	// The turns of Pepper and of a plug-in depend on their rules, so they are taken on the word of the next move.
	mover := int32(unknownMover)
	for position, entry := range slices.Backward(entries) {
		if kind := deedOf(entry); kind == gameMove || kind == resign && entry.GetSender() == byClock {
			if mover = entry.GetSeat(); entry.Seat == nil || !isSeat(mover, players) {
				mover = unknownMover
			}
		} else if isWithdrawal(entry) {
			mover = unknownMover // It may have passed the turn on.
		}
		movers[position] = mover
	}
	return movers
}

// firstChosen is the seat that starts a game of Ginny-O.
func firstChosen(entries []*pb.Entry) int32 {
	for _, entry := range entries {
		for _, event := range entry.GetEvents() {
			if first := event.GetGinnyO().GetFirstChosen(); first != nil {
				return first.GetSeat()
			}
		}
		if deedOf(entry) == gameMove {
			break
		}
	}
	return unknownMover
}

func endsTurn(setup *pb.Setup, move *pb.Entry) bool {
	return !hasSeveralPlays(setup) || move.GetAction().GetGinnyO().GetPlay() == nil
}
