// Building elements. Text only ever becomes text nodes, so a name cannot become markup.

export function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

export function byId(id) {
  return document.getElementById(id);
}

/** The players' names by seat, and the seats of each side. */
export const lineUp = { names: [], sides: [] };

/** By seat: how a name begins like another at the table, and the rest of it. */
let nameParts = [];

export function setLineUp({ names, sides }) {
  Object.assign(lineUp, { names, sides });
  const lettersOf = (name) => Array.from(new Intl.Segmenter().segment(name), (it) => it.segment);
  const spelt = names.map(lettersOf);
  nameParts = spelt.map((letters, seat) => {
    const alike = spelt.map((other, its) => (its === seat ? 0 : sharedLength(letters, other)));
    const length = Math.max(...alike);
    return [letters.slice(0, length).join(""), letters.slice(length).join("")];
  });
}

/** A word that differs within its first letters is left whole. */
function sharedLength(letters, other) {
  let length = 0;
  while (length < letters.length && letters[length] === other[length]) length++;
  const wordStart = letters.slice(0, length).lastIndexOf(" ") + 1;
  return length - wordStart < 3 ? wordStart : length;
}

/** Short of room, a name loses first what it shares with another, as in "Al… Petrova". */
export function playerName(seat) {
  const [shared, own] = nameParts[seat];
  const parts = [shared, own].map((part) => html("span", {}, part));
  return html("bdi", { class: "name" }, shared ? html("span", { class: "alike" }, parts) : own);
}

export function sideOf(seat) {
  return lineUp.sides.findIndex((seats) => seats.includes(seat));
}

export function sideName(side, leftOut = []) {
  const seats = lineUp.sides[side].filter((seat) => !leftOut.includes(seat));
  return seats.flatMap((seat, index) => [index ? " & " : "", playerName(seat)]);
}

// A side has a shape as well as a colour.
const SIDE_SHAPES = [
  "M-4 0a4 4 0 108 0 4 4 0 10-8 0",
  "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-4.6L4.8 3.8h-9.6z",
  "M0-5l5 5-5 5-5-5z",
  "M0 4.6L4.8-3.8h-9.6z",
  "M-1.6-4.8h3.2v3.2h3.2v3.2H1.6v3.2h-3.2V1.6h-3.2v-3.2h3.2z",
  "M-4.4-4.4h8.8l-8.8 8.8h8.8z",
  "M-5-2.2H5v4.4H-5z",
];

/** There are eight colours too. Past the eighth side, they go with other shapes. */
export const sideShape = (side) => SIDE_SHAPES[(side + (side >= 8)) % 8];
export const sideColour = (side) => `side${side % 8}`;

const POINTER = "M-4-5l9 5-9 5z";

export function sideMark(side, outline = sideShape(side)) {
  return svg(
    "svg",
    { class: `mark ${sideColour(side)}`, viewBox: "-5 -5 10 10", "aria-hidden": "true" },
    svg("path", { d: outline }),
  );
}

export function signed(points, plus = "+") {
  return points < 0 ? `−${-points}` : `${points ? plus : ""}${points}`;
}

/** A seat's name on the table, marked if it is to move. It keeps its width, so that no name rewraps. */
export function plate(seat, picture, ...more) {
  const isTurn = picture.turn === seat;
  return html(
    "div",
    { class: classes("plate", isTurn && "turn") },
    sideMark(sideOf(seat), isTurn ? POINTER : undefined),
    playerName(seat),
    isTurn && html("span", { class: "unseen" }, "to move"),
    picture.withdrawn?.includes(seat)
      ? html("small", {}, "out")
      : picture.winners?.includes(sideOf(seat)) && html("span", { class: "tag" }, "won"),
    more,
  );
}
