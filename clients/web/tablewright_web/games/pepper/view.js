// A view of Pepper, with the defaults filled in and numbers for the names of cards, bids and trumps.

import { readCard } from "../wording.js";

const BIDS = [
  "ONE",
  "TWO",
  "THREE",
  "FOUR",
  "FIVE",
  "SIX",
  "SEVEN",
  "SMALL_PEPPER",
  "BIG_PEPPER",
  "PASS",
];
const TRUMPS = ["CLUBS", "DIAMONDS", "HEARTS", "SPADES", "NONE"];

export const [SMALL_PEPPER, BIG_PEPPER, PASS] = [8, 9, 10];

export const readTrump = (name = "") => TRUMPS.indexOf(name.replace("PEPPER_TRUMP_", "")) + 1;
export const readCall = ({ seat = 0, bid }) => ({
  seat,
  bid: BIDS.indexOf(bid.replace("PEPPER_BID_", "")) + 1,
});
export const readTrick = ({ leader = 0, cards = [], winner = null }) => ({
  leader,
  winner,
  cards: cards.map(readCard),
});

export function readView(update) {
  const { seat = null, pepper: view } = update.view;
  const views = [update.view, ...(update.seatViews ?? []).map((each) => each.view)];
  const known = (at) =>
    view.revealedHands?.[at].cards ?? views.find((each) => each.seat === at)?.pepper.hand ?? [];
  return {
    seat,
    target: view.rules.targetScore,
    handNumber: view.handNumber ?? 0,
    dealer: view.dealer ?? 0,
    // A card that the viewer may not see is 0.
    hands: view.handSizes.map((length, at) =>
      Array.from({ length }, (_, place) => readCard(known(at)[place] ?? "CARD_UNSPECIFIED")),
    ),
    auction: (view.auction ?? []).map(readCall),
    contract: view.contract ? readCall(view.contract) : null,
    trump: readTrump(view.trump),
    tricks: (view.tricks ?? []).map(readTrick),
  };
}

/** The table as a hand ends. No update shows it, since the move that ends a hand also deals the next. */
export function closingView(before, events) {
  const view = structuredClone(before);
  for (const { called, trickWon } of events) {
    if (called) view.auction.push(readCall(called));
    if (trickWon) {
      view.tricks.splice(-1, 1, readTrick(trickWon));
      view.hands = view.hands.map(() => []);
    }
  }
  return view;
}
