// How trump changes a card's suit and rank. Suits count from 1, as trumps do.

import { rankOf, SUITS, suitOf } from "../../drawing/cards.js";

const SUITS_IN_HAND = [4, 3, 1, 2];

const printedSuit = (card) => SUITS.indexOf(suitOf(card)) + 1;

/** The jack of trump's colour leaves its printed suit. */
export function suitInPlay(card, trump) {
  return rankOf(card) === "J" && 5 - printedSuit(card) === trump ? trump : printedSuit(card);
}

/** Among trumps, the jack of trumps is highest and the other jack next. */
function rankInPlay(card, trump) {
  if (rankOf(card) === "J" && suitInPlay(card, trump) === trump)
    return printedSuit(card) === trump ? 14 : 13;
  return (card - 1) % 13;
}

/** As a player would hold them: trumps first, the colours in turn, and each suit from the top. */
export function inOrder(cards, trump) {
  const place = (card) => {
    const suit = suitInPlay(card, trump);
    return (suit === trump ? 0 : 1 + SUITS_IN_HAND.indexOf(suit)) * 100 - rankInPlay(card, trump);
  };
  return cards.toSorted((one, other) => place(one) - place(other));
}
