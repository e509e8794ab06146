// A plug-in's table: its layout, or else the seats above its picture or an outline of its data.

import { tile } from "./cards.js";
import { classes, html, lineUp, plate, sideOf, signed } from "./elements.js";
import { drawLayout } from "./layout.js";
import { sentence } from "./story.js";

const HAND_AT_THE_END = /^(.*?)((?:\[[\w?]{2}\] ){4,}\[[\w?]{2}\])\s*$/;

const numbered = (picture, kind) =>
  Array.from({ length: picture[`${kind}s`] ?? 0 }, (_, at) => picture[kind + at]);

/** A line and, if it ends in a hand of cards, that hand. On a phone the hand goes below. */
const partsOf = (line) => line.match(HAND_AT_THE_END)?.slice(1) ?? [line];

/** In characters. A card takes two, as it did in the game's own text. */
function lengthOf(line) {
  const parts = sentence(line, () => "..");
  return parts.reduce((sum, part) => sum + [...(part.textContent ?? part)].length, 0);
}

export const linesOf = (picture) => numbered(picture, "line");

/** Sizes the picture within `element` for `count` lines, none of which is longer than these. */
export function makeRoomForLines(element, lines, count = lines.length) {
  const longest = (texts) => texts.reduce((most, text) => Math.max(most, lengthOf(text)), 1);
  element.style.setProperty("--lines", Math.max(count, 1));
  element.style.setProperty("--columns", longest(lines));
  element.style.setProperty("--folded-columns", longest(lines.flatMap(partsOf)));
}

/** A card is drawn over the spaces beside it, so that columns stay in line. It makes room for a comma. */
function drawLine(line) {
  const drawn = html(
    "div",
    { class: "line" },
    partsOf(line).map((part) => html("span", {}, sentence(part, tile))),
  );
  for (const card of drawn.querySelectorAll(".tile")) {
    card.classList.toggle("in-prose", /^[,.;:]/.test(card.nextSibling?.textContent ?? ""));
  }
  return drawn;
}

function drawPicture(picture) {
  return html(
    "div",
    {
      class: classes("picture", picture.hasCards && "of-cards"),
      role: "group",
      "aria-label": "The position",
      tabindex: 0,
    },
    html("div", {}, linesOf(picture).map(drawLine)),
  );
}

function drawOutline(picture) {
  const drawWord = (word) => {
    if (/^\[[\w?]{2}\]$/.test(word)) return sentence(word, tile);
    return html("span", { class: classes("word", word === "-" && "nothing") }, sentence(word));
  };
  const drawRow = ([depth, label, words]) => {
    const row = html(
      "div",
      { class: classes("row", !depth && "outermost") },
      html("dt", {}, sentence(label)),
      html("dd", {}, words.map(drawWord)),
    );
    row.style.setProperty("--depth", depth);
    return row;
  };
  return (
    picture.rows > 0 && html("dl", { class: "outline" }, numbered(picture, "row").map(drawRow))
  );
}

export function drawTable(picture, drawOwn = null) {
  if (Number.isInteger(picture.zones)) return drawLayout(picture, drawOwn);
  const drawSeat = (_, seat) =>
    plate(seat, picture, html("b", {}, signed(picture.scores[sideOf(seat)], "")));
  return html(
    "div",
    { class: "plugin" },
    html("div", { class: "seats" }, lineUp.names.map(drawSeat)),
    Number.isInteger(picture.lines) ? drawPicture(picture) : drawOutline(picture),
  );
}

export function drawExtra() {
  return [];
}
