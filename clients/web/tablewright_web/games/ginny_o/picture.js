// A view of Ginny-O as the picture that drawing/ginny_o.js draws. Squares count row by row from a1.

import { readCard } from "../wording.js";

export const squareName = (square, width) =>
  `${String.fromCharCode(97 + (square % width))}${Math.floor(square / width) + 1}`;
export const squareNumber = (name, width) => (name.slice(1) - 1) * width + name.charCodeAt(0) - 97;

/** `played` is the last play's event, if there has been one. */
export function pictureOf(update, played) {
  const { seat = null, ginnyO: view } = update.view;
  const { squares = [], jokers = [] } = view.board ?? {};
  const views = [update.view, ...(update.seatViews ?? []).map((each) => each.view)];
  const rackOf = (size, at) => {
    const known =
      view.revealedRacks?.[at].cards ?? views.find((each) => each.seat === at)?.ginnyO.rack;
    return [`rack${at}`, known?.map(readCard) ?? Array(size).fill(0)];
  };
  const numberOf = ({ square }) => squareNumber(square, view.rules.board[0].length);
  const tiles = squares
    .map(readCard)
    .flatMap((card, square) =>
      card ? [[`square${square}`, [card, jokers.includes(square)]]] : [],
    );
  return {
    seat,
    turn: update.turn,
    scores: update.scores,
    winners: update.outcome?.winners,
    layout: view.rules.board,
    box: view.boxSize ?? 0,
    section: (!update.outcome && view.turnSection) || null,
    laid: played?.placements.map(numberOf) ?? [],
    scored: played?.lines.map((line) => line.tiles.map((tile) => numberOf(tile.placement))) ?? [],
    ...Object.fromEntries([...view.rackSizes.map(rackOf), ...tiles]),
  };
}
