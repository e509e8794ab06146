// Pepper's events as sentences.

import { SUITS } from "../../drawing/cards.js";
import { card, counted, player, readCard, side, told } from "../wording.js";
import { suitInPlay } from "./ranking.js";
import { BIG_PEPPER, PASS, readCall, readTrick, readTrump, SMALL_PEPPER } from "./view.js";

export const ENDINGS = {
  ENDING_TARGET_REACHED: "The target score is reached.",
  ENDING_HAND_LIMIT: "That was the last hand that the table rules allow.",
};

export const callName = (bid) =>
  ({ [SMALL_PEPPER]: "Small Pepper", [BIG_PEPPER]: "Big Pepper", [PASS]: "pass" })[bid] ??
  String(bid);

/** `view` is of the event's own hand, just after it. */
export function tell(event, view, mover) {
  const { dealt, called, auctionWon, thrownIn, trumpNamed, cardPlayed, trickWon, handScored } =
    event;
  if (dealt) return [told(`${player(dealt.dealer)} deals hand ${view.handNumber}.`)];
  if (called) {
    const { bid } = readCall(called);
    return [told(`${mover} ${bid === PASS ? "passes" : `bids ${callName(bid)}`}.`)];
  }
  if (auctionWon)
    return [
      told(
        `${player(auctionWon.seat)} wins the auction with ${callName(readCall(auctionWon).bid)}.`,
      ),
    ];
  if (thrownIn) return [told("Nobody has bid, so the hand is thrown in.")];
  if (trumpNamed) {
    const suit = SUITS[readTrump(trumpNamed.trump) - 1];
    return [told(`${mover} names ${suit ? `${suit} as trump` : "no trump"}.`)];
  }
  if (cardPlayed) {
    const verb = view.tricks.at(-1)?.cards.length === 1 ? "leads" : "plays";
    return [told(`${mover} ${verb} ${card(readCard(cardPlayed.card))}.`)];
  }
  if (trickWon && view.tricks.length) return [told(trickSentence(readTrick(trickWon), view))];
  return handScored ? reasons(handScored, view.hands.length) : [];
}

function trickSentence({ leader, winner, cards }, { trump, tricks }) {
  const best = cards.at(winner - leader);
  const aside = suitInPlay(best, trump) === trump ? ", a trump" : "";
  return `${player(winner)} wins trick ${tricks.length} with ${card(best)}${aside}.`;
}

/** A line for each side, the declarer's first. */
function reasons({ contract, made, tricksWon, points }, players) {
  const { seat, bid } = readCall(contract);
  const declarers = seat % points.length;
  const isDoubled = bid === BIG_PEPPER;
  const all = tricksWon.reduce((sum, won) => sum + won);
  const stake = made
    ? `Made, at ${isDoubled ? 2 : 1} a trick`
    : `Falling short costs all ${all}${isDoubled ? ", doubled" : ""}`;
  const lines = tricksWon.map((won, number) => {
    const took = `took ${counted(won, "trick")}`;
    const why =
      number === declarers
        ? `bid ${callName(bid)} and ${took}. ${stake}`
        : took + (won ? ", at 1 a trick" : "");
    return told(`${side(number, points.length, players)} ${why}.`, points[number]);
  });
  return [lines[declarers], ...lines.toSpliced(declarers, 1)];
}
