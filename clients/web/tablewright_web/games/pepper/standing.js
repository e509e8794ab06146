// Where a hand stands: the contract, the tricks won, the last trick, and the last hand's score.

import { inlineCard, SUITS } from "../../drawing/cards.js";
import {
  classes,
  html,
  lineUp,
  playerName,
  sideMark,
  sideName,
  sideOf,
} from "../../drawing/elements.js";
import { storyLine } from "../../drawing/story.js";
import { callName } from "./story.js";
import { PASS, SMALL_PEPPER } from "./view.js";

/** Two names a side would not fit a phone. */
function shortName(side, seat) {
  if (seat === null || lineUp.sides[side].length === 1)
    return html("span", { class: "name" }, sideName(side));
  return side === sideOf(seat) ? "Us" : "Them";
}

function tricksWon({ contract, tricks, hands, seat }) {
  const everyTrick = hands.length === 4 ? 6 : 8;
  const needed = contract.bid >= SMALL_PEPPER ? everyTrick : contract.bid;
  return lineUp.sides.map((seats, side) => {
    const won = tricks.filter(({ winner }) => seats.includes(winner)).length;
    const count = [html("b", {}, won), side === sideOf(contract.seat) && ` of ${needed}`];
    return html("span", {}, sideMark(side), shortName(side, seat), html("span", {}, " ", count));
  });
}

export function drawStatus(view) {
  const { contract, trump } = view;
  const line = (...parts) => html("div", { class: "standing" }, parts);
  const bid = (title, call, ...more) =>
    html(
      "span",
      {},
      html("span", { class: trump > 0 && "caption" }, `${title}: `),
      html("b", {}, callName(call.bid), more),
      " by ",
      playerName(call.seat),
    );
  if (trump) {
    const named = SUITS[trump - 1] ? ` in ${SUITS[trump - 1]}` : " at no trump";
    return line(
      bid("Contract", contract, named),
      html("span", { class: "won-tricks" }, html("span", {}, "Tricks "), tricksWon(view)),
    );
  }
  const highest = view.auction.findLast((call) => call.bid !== PASS);
  return line(
    highest ? bid(contract ? "Contract" : "Highest bid", highest) : html("span", {}, "No bid yet"),
    html("span", {}, `Hand ${view.handNumber} · game to ${view.target}`),
  );
}

export function drawLastTrick({ leader, winner, cards }) {
  const drawCard = (card) =>
    html(
      "span",
      { class: classes(card === cards.at(winner - leader) && "best") },
      inlineCard(card),
    );
  return html(
    "div",
    { class: "last-trick", role: "group", "aria-label": "Last trick" },
    html("small", { "aria-hidden": "true" }, "Last trick"),
    html("div", {}, cards.map(drawCard)),
    html("small", {}, "to ", playerName(winner)),
  );
}

export function drawLastScore(reasons) {
  return html(
    "div",
    { class: "recap" },
    html("h2", {}, "The last hand scored"),
    reasons.map(storyLine),
  );
}
