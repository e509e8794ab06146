// Cards and tiles, by their numbers in cards.proto. 0 is face down.

import { classes, html, svg } from "./elements.js";
import { SHAPES } from "./shapes.js";

export const JOKER = 53;
export const SUITS = ["clubs", "diamonds", "hearts", "spades"];
const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const RANK_NAMES = { J: "jack", Q: "queen", K: "king", A: "ace" };
const rowAt = (y) => [[39, y], [61, y]]; // prettier-ignore
/** Those of a card's upper half, by rank. An odd rank has one more. */
const PIPS = {
  2: [[50, 36]],
  3: [[50, 36]],
  4: rowAt(36),
  5: rowAt(36),
  6: [...rowAt(36), [39, 70]],
  7: [...rowAt(36), [39, 70]],
  8: [...rowAt(36), [39, 70], [50, 53]],
  9: [...rowAt(36), ...rowAt(59)],
  10: [...rowAt(36), ...rowAt(59), [50, 47]],
}; // prettier-ignore

export const rankOf = (card) => RANKS[(card - 1) % 13];
export const suitOf = (card) => SUITS[Math.floor((card - 1) / 13)];

export function cardNumber(name) {
  if (name === "??") return 0;
  if (name === "JK") return JOKER;
  return "CDHS".indexOf(name[1]) * 13 + "23456789TJQKA".indexOf(name[0]) + 1;
}

/** As a move writes it. */
export function cardText(card) {
  return card === JOKER
    ? "JK"
    : "23456789TJQKA"[(card - 1) % 13] + "CDHS"[Math.floor((card - 1) / 13)];
}

export function cardName(card, joker = false) {
  if (!card) return "face down";
  if (card === JOKER) return "joker";
  return `${joker ? "joker as " : ""}${RANK_NAMES[rankOf(card)] ?? rankOf(card)} of ${suitOf(card)}`;
}

/** Call it once: every card refers to these. */
export function addShapes() {
  const symbol = ([id, [d, ...circles]]) =>
    svg(
      "symbol",
      { id, viewBox: "0 0 100 100" },
      svg("path", { d }),
      circles.map(([cx, cy, r]) => svg("circle", { cx, cy, r })),
    );
  document.body.prepend(
    svg("svg", { class: "shapes", "aria-hidden": "true" }, Object.entries(SHAPES).map(symbol)),
  );
}

export function shape(name, x, y, size, attributes = {}) {
  const box = { x: x - size / 2, y: y - size / 2, width: size, height: size };
  return svg("use", { href: `#${name}`, ...box, ...attributes });
}

export function icon(name) {
  const attributes = { class: `icon ${name}`, viewBox: "0 0 100 100", "aria-hidden": "true" };
  return svg("svg", attributes, shape(name, 50, 50, 100));
}

function described(kind, card, joker) {
  const face = card === JOKER ? "joker" : card ? suitOf(card) : "down";
  return {
    class: classes(kind, face, joker && "wild"),
    role: "img",
    "aria-label": cardName(card, joker),
  };
}

export function inlineCard(card, joker = false) {
  if (!card) return html("span", described("chip", card), "?");
  const face =
    card === JOKER
      ? [icon("star"), "JK"]
      : [joker && icon("star"), rankOf(card), icon(suitOf(card))];
  return html("span", described("chip", card, joker), face);
}

/** A playing card from two to ace. Its lower half is the upper half, turned round. */
export function playingCard(card) {
  const attributes = { ...described("card", card), viewBox: "0 0 100 140" };
  const paper = svg("rect", { class: "paper", x: 0.5, y: 0.5, width: 99, height: 139, rx: 9 });
  if (!card) return svg("svg", attributes, paper, cardBack());
  const [rank, suit] = [rankOf(card), suitOf(card)];
  const isCourt = "JQK".includes(rank);
  const half = (transform) =>
    svg(
      "g",
      { transform },
      svg("text", { x: rank === "10" ? 17.5 : 17, y: 27, class: rank === "10" && "narrow" }, rank),
      shape(suit, 17, 43, 21),
      isCourt && shape(rank, 50, 48, 32),
      (PIPS[rank] ?? []).map(([x, y]) => shape(suit, x, y, 14)),
    );
  return svg(
    "svg",
    attributes,
    paper,
    isCourt && svg("path", { class: "court", d: "M31 24h38v92H31zM31 70h38" }),
    half(null),
    half("rotate(180 50 70)"),
    rank === "A" && shape(suit, 50, 70, 44),
    rank % 2 === 1 && shape(suit, 50, rank === "7" ? 53 : 70, 14),
  );
}

function cardBack() {
  return [
    svg("rect", { class: "back", x: 6, y: 6, width: 88, height: 128, rx: 5 }),
    svg("path", {
      class: "pattern",
      d: "M12 12h76v116H12zM50 12l38 58-38 58-38-58zM50 34l24 36-24 36-24-36z",
    }),
    shape("diamonds", 50, 70, 26, { class: "emblem" }),
  ];
}

/** A square tile. A joker on the board shows what it stands for, and a star. */
export function tile(card, joker = false) {
  const face = () => {
    if (!card) return shape("diamonds", 50, 48, 30, { class: "emblem" });
    if (card === JOKER)
      return [shape("star", 50, 36, 50), svg("text", { x: 50, y: 85, class: "small" }, "JK")];
    return [
      svg(
        "text",
        { x: rankOf(card) === "10" ? 38 : 32, y: 50, class: rankOf(card) === "10" && "narrow" },
        rankOf(card),
      ),
      shape(suitOf(card), 71, 71, 39),
      joker && shape("star", 24, 76, 28, { class: "star" }),
    ];
  };
  return svg(
    "svg",
    { ...described("tile", card, joker), viewBox: "0 0 100 100" },
    svg("rect", { class: "edge", width: 100, height: 100, rx: 13 }),
    svg("rect", { class: "paper", width: 100, height: 95, rx: 13 }),
    face(),
  );
}
