// A view of Pepper as the picture that drawing/pepper.js draws.

import { inOrder } from "./ranking.js";
import { callName } from "./story.js";

/** The calls by round and seat. A round goes once about the table from the dealer's left. */
function auctionRounds({ auction, dealer, hands }) {
  const rounds = [];
  let last = hands.length;
  for (const { seat, bid } of auction) {
    const place = (seat - dealer - 1 + hands.length) % hands.length;
    if (place <= last) rounds.push(hands.map(() => null));
    rounds.at(-1)[seat] = callName(bid);
    last = place;
  }
  return rounds;
}

export function pictureOf(view, update) {
  const { hands, contract, trump } = view;
  const bySeat = ({ leader, cards }) =>
    hands.map((_, seat) => cards[(seat - leader + hands.length) % hands.length] ?? null);
  return {
    seat: view.seat,
    turn: update.turn,
    winners: update.outcome?.winners,
    deal: [view.handNumber, view.dealer],
    auction: auctionRounds(view),
    contract: contract && [contract.seat, callName(contract.bid)],
    trump,
    madeBy: {},
    ...Object.fromEntries(hands.map((cards, seat) => [`hand${seat}`, inOrder(cards, trump)])),
    ...Object.fromEntries(
      view.tricks.map((trick, at) => [
        `trick${at}`,
        [trick.leader, trick.winner, ...bySeat(trick)],
      ]),
    ),
  };
}
