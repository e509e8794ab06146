// Ginny-O's events as sentences.

import { card, counted, player, readCard, told } from "../wording.js";

export const ENDINGS = {
  ENDING_ALL_PASSED: "The box is empty and everyone has passed.",
  ENDING_NO_PLAY_LEFT: "No tile that is left can be played.",
  ENDING_IDLE_LIMIT: "Too many rounds went by without a play.",
};

const TILE_COLOURS = { 2: "yellow", 3: "green" };

const cards = (names = []) => names.map((name) => card(readCard(name))).join(" ");
const placed = (placements) =>
  placements.map((each) => card(readCard(each.card), each.joker)).join(" ");
const moved = ({ tiles, count = 0 }) => cards(tiles) || counted(count, "tile");

export function tell(event, mover) {
  const { firstChosen, exchanged, passed, done, played, rackSubtracted: left } = event;
  const drew = event.rackDrawn ?? event.drew;
  if (firstChosen) return [told(`${player(firstChosen.seat)} starts.`)];
  if (drew) return [told(`${player(drew.seat)} draws ${moved(drew)}.`)];
  if (exchanged) return [told(`${mover} puts back ${moved(exchanged)}.`)];
  if (passed) return [told(`${mover} passes.`)];
  if (done) return [told(`${mover} ends the turn.`)];
  if (played) return [told(playSentence(played, mover)), ...played.lines.map(reason)];
  return left
    ? [
        told(
          `${player(left.seat)} is left with ${cards(left.tiles) || "no tiles"}.`,
          0 - (left.points ?? 0),
        ),
      ]
    : [];
}

function playSentence({ placements, points = 0 }, mover) {
  const [first, last] = [placements[0].square, placements.at(-1).square];
  const where = first === last ? `on ${first}` : `from ${first} to ${last}`;
  return `${mover} plays ${placed(placements)} ${where} for ${counted(points, "point")}.`;
}

/** The sum as the rules work it, and then where each part of it comes from. */
function reason({ meld, tiles, multiplier, rescored, points = 0 }) {
  const counting = tiles.filter((tile) => tile.factor);
  const old = tiles.length - counting.length;
  const notes = counting
    .filter((tile) => tile.factor > 1)
    .map((tile) => `${tile.placement.square} is ${TILE_COLOURS[tile.factor]}`);
  let sum = counting
    .map(({ value = 0, factor }) => (factor > 1 ? `${value}×${factor}` : value))
    .join(" + ");
  if (multiplier > 1) {
    sum = `${counting.length > 1 ? `(${sum})` : sum} × ${multiplier}`;
    notes.push(`it covers ${meldColours(multiplier).join(" and ")}`);
  }
  if (rescored) sum += ` + ${rescored}`;
  if (old) notes.push(`${old} tiles ${rescored ? "score again" : "were scored before"}`);
  const name = `${meld === "GINNY_O_MELD_SET" ? "Set" : "Run"} ${placed(tiles.map((tile) => tile.placement))}`;
  return told(`${name}: ${sum}${notes.length ? ` (${notes.join("; ")})` : ""}`, points);
}

function meldColours(multiplier) {
  if (multiplier === 1) return [];
  return multiplier % 2
    ? ["blue", ...meldColours(multiplier / 3)]
    : ["red", ...meldColours(multiplier / 2)];
}
