// Naming a joker. The cards that suit its neighbours come first, and any other may be chosen.

import { cardText, JOKER, rankOf, suitOf, tile } from "../../drawing/cards.js";
import { html } from "../../drawing/elements.js";
import { button, controls, focusOn, row } from "../controls.js";
import { squareName } from "./squares.js";

const DECK = Array.from({ length: 52 }, (_, at) => at + 1);
const RUNS = ["A23456789TJQKA", "AKQJT98765432A"];

/** Whether a line is a meld, or could grow into one. */
function mayMeld(cards) {
  const kinds = (of) => new Set(cards.map(of)).size;
  const ranks = cards.map((card) => cardText(card)[0]).join("");
  return (
    (kinds(rankOf) === 1 && kinds(suitOf) === cards.length) ||
    (kinds(suitOf) === 1 && RUNS.some((run) => run.includes(ranks)))
  );
}

function likelyCards(draft, square) {
  const onward = (from, across, down) => {
    const next = draft.beside(from, across, down);
    const card = draft.cardOn(next);
    return card && card !== JOKER ? [card, ...onward(next, across, down)] : [];
  };
  const line = (card, across, down) => [
    ...onward(square, -across, -down).reverse(),
    card,
    ...onward(square, across, down),
  ];
  const fitting = DECK.filter((card) => mayMeld(line(card, 1, 0)) && mayMeld(line(card, 0, 1)));
  return fitting.length < DECK.length ? fitting : [];
}

export function drawJokerNames(turn) {
  const { draft } = turn;
  const square = draft.unnamed;
  const name = (card) => {
    turn.isDeckOpen = false;
    turn.change(() => draft.nameJoker(card));
    focusOn(draft.unnamed === undefined ? turn.keyOf(turn.square) : "joker");
  };
  const choices = (label, cards) =>
    row(
      { class: "options", "aria-label": label },
      cards.map((card) =>
        button(`${label} ${card}`, () => name(card), { class: "piece" }, tile(card, true)),
      ),
    );
  const likely = likelyCards(draft, square);
  const summary = html(
    "summary",
    { "data-key": "joker" },
    likely.length ? "Another card" : "Choose from all cards",
  );
  const all = html(
    "details",
    { class: "deck", open: turn.isDeckOpen && "" },
    summary,
    choices("All cards", DECK),
  );
  all.addEventListener("toggle", () => (turn.isDeckOpen = all.open));
  return controls(
    [
      `What does the joker on ${squareName(square, draft.width)} stand for?`,
      !likely.length && " Lay the tiles beside it to see the cards that fit.",
    ],
    html("div", { class: "naming" }, likely.length > 0 && choices("Likely cards", likely), all),
  );
}
