package record

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// commonWords are the same in every game, and never stand for a plug-in's move of the same name.
var commonWords = map[string]deed{"resign": resign, "leave": leave, "return": comeBack}

var bidWords = map[pb.PepperBid]string{
	pb.PepperBid_PEPPER_BID_ONE:          "bid 1",
	pb.PepperBid_PEPPER_BID_TWO:          "bid 2",
	pb.PepperBid_PEPPER_BID_THREE:        "bid 3",
	pb.PepperBid_PEPPER_BID_FOUR:         "bid 4",
	pb.PepperBid_PEPPER_BID_FIVE:         "bid 5",
	pb.PepperBid_PEPPER_BID_SIX:          "bid 6",
	pb.PepperBid_PEPPER_BID_SEVEN:        "bid 7",
	pb.PepperBid_PEPPER_BID_SMALL_PEPPER: "bid small",
	pb.PepperBid_PEPPER_BID_BIG_PEPPER:   "bid big",
	pb.PepperBid_PEPPER_BID_PASS:         "pass",
}

var trumpWords = map[pb.PepperTrump]string{
	pb.PepperTrump_PEPPER_TRUMP_CLUBS:    "trump C",
	pb.PepperTrump_PEPPER_TRUMP_DIAMONDS: "trump D",
	pb.PepperTrump_PEPPER_TRUMP_HEARTS:   "trump H",
	pb.PepperTrump_PEPPER_TRUMP_SPADES:   "trump S",
	pb.PepperTrump_PEPPER_TRUMP_NONE:     "trump none",
}

// spells reports whether the encoded Action that a player signed is the entry's action.
func spells(spelling []byte, entry *pb.Entry) bool {
	kind, played := deedOf(entry), entry.GetAction()
	if kind == sit || kind == cut {
		return len(spelling) == 0
	}
	sent := &pb.Action{}
	if (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(spelling, sent) != nil {
		return false
	}
	if encoded, err := proto.Marshal(sent); err != nil || !bytes.Equal(encoded, spelling) {
		return false
	}
	text := sent.GetText()
	if text == "" {
		return proto.Equal(inOrder(sent), inOrder(played))
	}
	if common, isCommon := commonWords[text]; isCommon {
		return common == kind
	}
	if tiles := played.GetGinnyO(); tiles != nil {
		words := strings.Split(text, " ")
		slices.Sort(words[1:])
		return slices.Equal(words, ginnyOWords(tiles))
	}
	return text == textOf(played)
}

// inOrder is a copy, with Ginny-O's tiles sorted.
func inOrder(action *pb.Action) *pb.Action {
	action = proto.CloneOf(action)
	slices.Sort(action.GetGinnyO().GetExchange().GetCards())
	slices.SortStableFunc(action.GetGinnyO().GetPlay().GetPlacements(), func(a, b *pb.GinnyOPlacement) int {
		return cmp.Compare(a.GetSquare(), b.GetSquare())
	})
	return action
}

// textOf is empty for all but a move of Pepper or of a plug-in.
func textOf(action *pb.Action) string {
	if move := action.GetPlugin(); move != nil {
		return strings.Join(append([]string{move.GetVerb()}, move.GetWords()...), " ")
	}
	switch move := action.GetPepper().GetKind().(type) {
	case *pb.PepperAction_Bid:
		return bidWords[move.Bid]
	case *pb.PepperAction_Trump:
		return trumpWords[move.Trump]
	case *pb.PepperAction_Play:
		return "play " + cardText(move.Play)
	}
	return ""
}

// ginnyOWords are the verb, and then the tiles in the order of their texts.
func ginnyOWords(action *pb.GinnyOAction) (words []string) {
	switch move := action.GetKind().(type) {
	case nil:
		return nil
	case *pb.GinnyOAction_PassTurn:
		return []string{"pass"}
	case *pb.GinnyOAction_Done_:
		return []string{"done"}
	case *pb.GinnyOAction_Exchange:
		words = []string{"exchange"}
		for _, tile := range move.Exchange.GetCards() {
			words = append(words, cardText(tile))
		}
	case *pb.GinnyOAction_Play_:
		words = []string{"play"}
		for _, placement := range move.Play.GetPlacements() {
			word := cardText(placement.GetCard()) + "@" + placement.GetSquare()
			if placement.GetJoker() {
				word = "JK=" + word
			}
			words = append(words, word)
		}
	}
	slices.Sort(words[1:])
	return words
}

func cardText(card pb.Card) string {
	if card == pb.Card_CARD_JOKER {
		return "JK"
	}
	return strings.TrimPrefix(card.String(), "CARD_")
}
