package tablewright

import pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"

// Text is any action in score-sheet notation, such as "bid 3" or "play 7H@g8 8H@h8 9H@i8".
// It is also the way to move in a plug-in's game.
func Text(notation string) *pb.Action {
	return &pb.Action{Kind: &pb.Action_Text{Text: notation}}
}

// Resign gives up, in turn or not. The game ends, unless it is a plug-in's that goes on without the seat.
func Resign() *pb.Action {
	return &pb.Action{Kind: &pb.Action_Resign_{Resign: &pb.Action_Resign{}}}
}

// Abort ends the game with no winner. In a refereed game it takes the host's token.
func Abort() *pb.Action {
	return &pb.Action{Kind: &pb.Action_Abort_{Abort: &pb.Action_Abort{}}}
}

// Bid is a bid or a pass in Pepper's auction.
func Bid(bid pb.PepperBid) *pb.Action {
	return pepper(&pb.PepperAction{Kind: &pb.PepperAction_Bid{Bid: bid}})
}

// NameTrump is the declarer's choice in Pepper.
func NameTrump(trump pb.PepperTrump) *pb.Action {
	return pepper(&pb.PepperAction{Kind: &pb.PepperAction_Trump{Trump: trump}})
}

// PlayCard plays to a trick in Pepper.
func PlayCard(card pb.Card) *pb.Action {
	return pepper(&pb.PepperAction{Kind: &pb.PepperAction_Play{Play: card}})
}

// PlayTiles lays tiles in one row or column in Ginny-O.
func PlayTiles(placements ...*pb.GinnyOPlacement) *pb.Action {
	return ginnyO(&pb.GinnyOAction{Kind: &pb.GinnyOAction_Play_{Play: &pb.GinnyOAction_Play{Placements: placements}}})
}

// Exchange puts tiles back into the box in Ginny-O.
func Exchange(tiles ...pb.Card) *pb.Action {
	return ginnyO(&pb.GinnyOAction{Kind: &pb.GinnyOAction_Exchange{Exchange: &pb.Cards{Cards: tiles}}})
}

// PassTurn passes in Ginny-O. A pass in Pepper is a [Bid].
func PassTurn() *pb.Action {
	return ginnyO(&pb.GinnyOAction{Kind: &pb.GinnyOAction_PassTurn{PassTurn: &pb.GinnyOAction_Pass{}}})
}

// Done ends a turn of Ginny-O after one play or more, under the table rule several_plays.
func Done() *pb.Action {
	return ginnyO(&pb.GinnyOAction{Kind: &pb.GinnyOAction_Done_{Done: &pb.GinnyOAction_Done{}}})
}

func pepper(action *pb.PepperAction) *pb.Action {
	return &pb.Action{Kind: &pb.Action_Pepper{Pepper: action}}
}

func ginnyO(action *pb.GinnyOAction) *pb.Action {
	return &pb.Action{Kind: &pb.Action_GinnyO{GinnyO: action}}
}
