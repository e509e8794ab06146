// The viewer's own rack. A tile keeps its place while it is out on the board.

import { cardName, JOKER, tile } from "../../drawing/cards.js";
import { html } from "../../drawing/elements.js";
import { button, focusOn, row } from "../controls.js";
import { dragFrom } from "./dragging.js";

function drawSlot(card, slot, turn) {
  if (!turn) return html("span", { class: "piece" }, tile(card));
  const { draft } = turn;
  const key = `slot ${slot}`;
  if (!draft.isFree(slot)) {
    const takeBack = () => turn.change(() => draft.takeBack(draft.squareOf(slot)));
    return button(
      key,
      takeBack,
      { class: "piece out", "aria-label": `Take back the ${cardName(card)}` },
      tile(card),
    );
  }
  const pick = (event) => {
    turn.change(() => draft.pickTile(slot));
    // A click that has no count comes from the keyboard, whose next job is to find a square.
    if (!event.detail && !draft.isExchange && draft.picked.size) focusOn(turn.keyOf(turn.square));
  };
  const piece = button(
    key,
    pick,
    { class: "piece", "aria-pressed": String(draft.picked.has(slot)) },
    tile(card),
  );
  if (!draft.isExchange) dragFrom(piece, slot, turn);
  return piece;
}

/** The rack comes sorted by suit, which shows runs. By rank, it shows sets. */
export function drawOwnRack(cards, turn, isByRank) {
  const place = (slot) =>
    isByRank && cards[slot] !== JOKER ? (cards[slot] - 1) % 13 : cards[slot];
  const slots = [...cards.keys()].sort((one, other) => place(one) - place(other));
  return row(
    { class: "rack own", "aria-label": "Your rack" },
    slots.map((slot) => drawSlot(cards[slot], slot, turn)),
  );
}
