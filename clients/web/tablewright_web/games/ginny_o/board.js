// The shared board, with the draft's tiles on it and a grid of squares to pick.

import { cardName, JOKER, tile } from "../../drawing/cards.js";
import { fill, svg } from "../../drawing/elements.js";
import { drawBoard, PITCH, SQUARES } from "../../drawing/ginny_o.js";
import { dragFrom } from "./dragging.js";
import { pressKey } from "./keys.js";
import { squareName } from "./squares.js";

const corner = (square, { width }) => ({
  x: (square % width) * PITCH,
  y: Math.floor(square / width) * PITCH,
});

function describe(square, draft) {
  const [fixed, laid] = [draft.picture[`square${square}`], draft.laid.get(square)];
  if (fixed)
    return cardName(...fixed) + (draft.picture.laid.includes(square) ? ", of the last play" : "");
  if (laid) return `${cardName(laid.card, draft.rack[laid.slot] === JOKER)}, yours to take back`;
  const mark = draft.picture.layout.join("")[square];
  const bonus = mark === "*" ? "the centre" : SQUARES[mark]?.meaning;
  const cursor = square === draft.cursor && `laying ${draft.isDown ? "down" : "across"} from here`;
  return ["empty", bonus, cursor].filter(Boolean).join(", ");
}

function drawCell(square, turn) {
  const { draft } = turn;
  const cell = svg("rect", {
    ...corner(square, draft),
    width: PITCH,
    height: PITCH,
    rx: 14,
    role: "gridcell",
    "aria-label": `${squareName(square, draft.width)}: ${describe(square, draft)}`,
    tabindex: square === turn.square ? 0 : -1,
    "data-key": turn.keyOf(square),
    "data-square": square,
  });
  cell.addEventListener("click", () => {
    turn.square = square;
    turn.change(() => draft.pickSquare(square));
  });
  cell.addEventListener("keydown", (event) => pressKey(event, square, turn));
  if (draft.laid.has(square)) dragFrom(cell, draft.laid.get(square).slot, turn);
  return cell;
}

function drawDraft(draft) {
  const tiles = [...draft.laid].map(([square, { slot, card }]) => {
    const drawn = fill(
      tile(card, draft.rack[slot] === JOKER),
      { ...corner(square, draft), width: 100, height: 100 },
      [],
    );
    drawn.classList.add("drafted");
    return drawn;
  });
  if (draft.cursor === null) return tiles;
  const { x, y } = corner(draft.cursor, draft);
  const transform = `translate(${x} ${y}) rotate(${draft.isDown ? 90 : 0} 50 50)`;
  const arrow = svg("path", { d: "M18 41h32V22l34 28-34 28V59H18z" });
  return [
    ...tiles,
    svg(
      "g",
      { class: "cursor", transform },
      svg("rect", { width: 100, height: 100, rx: 13 }),
      arrow,
    ),
  ];
}

export function drawPlayableBoard(turn) {
  const { draft } = turn;
  const { picture } = draft;
  // The last play's outline would be taken for part of the draft.
  const board = drawBoard(draft.laid.size ? { ...picture, laid: [], scored: [] } : picture);
  const drawRow = (marks, row) =>
    svg(
      "g",
      { role: "row" },
      [...marks].map((_, column) => drawCell(row * draft.width + column, turn)),
    );
  fill(board, {}, [svg("g", {}, drawDraft(draft))]);
  // The grid tells a screen reader all that lies under it.
  for (const part of board.children) part.setAttribute("aria-hidden", "true");
  const grid = {
    class: "cells",
    role: "grid",
    "aria-label": "Squares",
    transform: "translate(-3 -3)",
  };
  return fill(board, {}, [svg("g", grid, picture.layout.map(drawRow))]);
}
