// The keyboard on the board.

import { cardText, JOKER } from "../../drawing/cards.js";
import { html } from "../../drawing/elements.js";
import { announce, focusOn } from "../controls.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function drawKeys() {
  const key = (name) => html("kbd", {}, name);
  const entry = (...words) => html("li", {}, words);
  return html(
    "div",
    { class: "recap keyboard" },
    html("h2", {}, "Keys on the board"),
    html(
      "ul",
      {},
      entry("The arrows move. ", key("Enter"), " picks a square, and then turns the cursor."),
      entry(
        key("7"),
        " ",
        key("H"),
        " lays the seven of hearts. ",
        key("T"),
        " is a ten, and ",
        key("*"),
        " a joker.",
      ),
      entry(key("Backspace"), " takes a tile back, and ", key("Esc"), " takes all."),
      entry(key("Ctrl"), " ", key("Enter"), " or ", key("⌘"), " ", key("Enter"), " presses Play."),
    ),
  );
}

/** It takes two keys, since a move cannot be undone and the letters are for laying tiles. */
export function pressPlayKey(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
  const play = document.querySelector("#controls .commit");
  if (!play || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  play.click();
}

export function pressKey(event, square, turn) {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  const { draft } = turn;
  const { key } = event;
  turn.square = square;
  if (STEPS[key]) {
    turn.square = draft.beside(square, ...STEPS[key]) ?? square;
  } else if (key === "Enter" || key === " ") {
    turn.change(() => draft.pickSquare(square));
  } else if (key === "Backspace" || key === "Delete") {
    turn.square = draft.laid.has(square) ? square : ([...draft.laid.keys()].at(-1) ?? square);
    turn.change(() => draft.takeBack(turn.square));
  } else if (key === "Escape") {
    turn.change(() => draft.clear());
  } else if (/^[1-9TJQKACDHS*]$/i.test(key) && !draft.isExchange) {
    type(key.toUpperCase(), square, turn);
  } else {
    return;
  }
  event.preventDefault();
  turn.play.redraw();
  focusOn(turn.keyOf(turn.square));
}

/** A rank waits for its suit. "1" starts a 10, whose "0" is ignored. */
function type(key, square, turn) {
  const { draft } = turn;
  const wanted = key === "*" ? cardText(JOKER) : turn.typedRank + key;
  turn.typedRank = key.replace("1", "T");
  if (!"CDHS*".includes(key)) return;
  const slot = draft.rack.findIndex((card, at) => cardText(card) === wanted && draft.isFree(at));
  if (slot < 0) announce("That tile is not on your rack.");
  if (slot < 0 || draft.picture[`square${square}`]) return;
  draft.cursor = square;
  turn.change(() => draft.layAtCursor(slot));
  turn.square = draft.cursor ?? square;
}
