// Where a hand stands: the contract, the tricks won, and the last hand's score.

import { SUITS } from "../../drawing/cards.js";
import { html, lineUp, playerName, sideMark, sideName, sideOf } from "../../drawing/elements.js";
import { tricksOf } from "../../drawing/pepper.js";
import { storyLine } from "../../drawing/story.js";

/** Two names a side would not fit a phone. */
function shortName(side, seat) {
  if (seat === null || lineUp.sides[side].length === 1)
    return html("span", { class: "name" }, sideName(side));
  return side === sideOf(seat) ? "Us" : "Them";
}

function tricksWon(picture) {
  const { contract, promised, seat } = picture;
  return lineUp.sides.map((seats, side) => {
    const won = tricksOf(picture).filter(({ winner }) => seats.includes(winner)).length;
    const count = [html("b", {}, won), side === sideOf(contract[0]) && ` of ${promised}`];
    return html("span", {}, sideMark(side), shortName(side, seat), html("span", {}, " ", count));
  });
}

export function drawStatus(picture) {
  const { contract, highest, trump, deal, target } = picture;
  const line = (...parts) => html("div", { class: "standing" }, parts);
  const bid = (title, [seat, call], ...more) =>
    html(
      "span",
      { class: "contract" },
      html("span", { class: trump > 0 && "caption" }, `${title}: `),
      html("b", {}, call, more),
      " by ",
      playerName(seat),
    );
  if (trump) {
    const named = SUITS[trump - 1] ? ` in ${SUITS[trump - 1]}` : " at no trump";
    return line(
      bid("Contract", contract, named),
      html("span", { class: "won-tricks" }, html("span", {}, "Tricks "), tricksWon(picture)),
    );
  }
  return line(
    highest ? bid(contract ? "Contract" : "Highest bid", highest) : html("span", {}, "No bid yet"),
    html("span", {}, `Hand ${deal[0]} · game to ${target}`),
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
