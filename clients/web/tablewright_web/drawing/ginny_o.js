// A Ginny-O table: the board, with the racks beside or below it.

import { cardName, cardNumber, shape, tile } from "./cards.js";
import { classes, fill, html, lineUp, plate, signed, svg } from "./elements.js";

export const SQUARES = {
  Y: { colour: "yellow", times: "×2", what: "tile", meaning: "the tile counts twice" },
  G: { colour: "green", times: "×3", what: "tile", meaning: "the tile counts three times" },
  R: {
    colour: "red",
    times: "×2",
    what: "meld",
    meaning: "the meld counts twice, and a section may start here",
  },
  B: { colour: "blue", times: "×3", what: "meld", meaning: "the meld counts three times" },
};
export const PITCH = 106;
const MARGIN = 84;
const VALUES = [
  ["2 to 10", "its number", "its number"],
  ["Jack, queen, king", "10", "10"],
  ["Ace", "1", "15"],
  ["Joker", "0", "0"],
];

const columnLetter = (column) => String.fromCharCode(97 + column);

/** An empty square. It has words as well as a colour, and one that multiplies a meld has a frame. */
function drawSquare(mark, transform = null) {
  const square = SQUARES[mark];
  return svg(
    "g",
    { class: classes("square", mark === "*" ? "red" : square?.colour), transform },
    svg("rect", { width: 100, height: 100, rx: 9 }),
    mark === "*" && shape("star", 50, 50, 62),
    square?.what === "meld" &&
      svg("rect", { class: "frame", x: 6, y: 6, width: 88, height: 88, rx: 5 }),
    square && [
      svg("text", { x: 50, y: 53, class: "times" }, square.times),
      svg("text", { x: 50, y: 81, class: "what" }, square.what),
    ],
  );
}

export function drawBoard(picture) {
  const { layout } = picture;
  const width = layout[0].length;
  const corner = (square) => [(square % width) * PITCH, Math.floor(square / width) * PITCH];
  const marks = [...layout.join("")];

  const laidTile = (square) => {
    const [[card, joker], [x, y]] = [picture[`square${square}`], corner(square)];
    const label = `${columnLetter(square % width)}${Math.floor(square / width) + 1}: ${cardName(card, joker)}`;
    const drawn = fill(
      tile(card, joker),
      { x, y, width: 100, height: 100, "aria-label": label },
      [],
    );
    drawn.classList.toggle("laid", picture.laid.includes(square));
    return drawn;
  };
  const outline = (squares) => {
    const [[x, y], [right, bottom]] = [corner(squares[0]), corner(squares.at(-1))];
    const box = { x: x - 5, y: y - 5, width: right - x + 110, height: bottom - y + 110, rx: 16 };
    return svg("rect", { class: "scored", ...box });
  };

  // A wide board is drawn smaller, so its coordinates need more room to stay legible.
  const isWide = width > 17;
  const margin = isWide ? 1.5 * MARGIN : MARGIN;
  const size = [width * PITCH + margin + 10, layout.length * PITCH + margin + 10];
  return svg(
    "svg",
    {
      class: classes("board", isWide && "wide"),
      viewBox: `${-margin} ${-margin} ${size.join(" ")}`,
      role: "group",
      "aria-label": "The board",
    },
    svg(
      "g",
      { "aria-hidden": "true" },
      [...layout[0]].map((_, column) =>
        svg(
          "text",
          { class: "label", x: column * PITCH + 50, y: -margin / 2 },
          columnLetter(column),
        ),
      ),
      layout.map((_, row) =>
        svg("text", { class: "label", x: -margin / 2, y: row * PITCH + 50 }, row + 1),
      ),
      marks.map((mark, square) => drawSquare(mark, `translate(${corner(square)})`)),
    ),
    marks.map((_, square) => picture[`square${square}`] && laidTile(square)),
    picture.scored.map(outline),
  );
}

function drawRack(seat, picture, ownRack) {
  return html(
    "div",
    { class: "player", role: "group", "aria-label": lineUp.names[seat] },
    plate(seat, picture, html("b", {}, signed(picture.scores[seat], ""))),
    (seat === picture.seat && ownRack) ||
      html(
        "div",
        { class: "rack" },
        picture[`rack${seat}`].map((card) => tile(card)),
      ),
  );
}

/** A table at which the viewer plays brings its own board, and that viewer's rack. */
export function drawTable(picture, board = drawBoard(picture), ownRack = null) {
  return html(
    "div",
    { class: "ginny-o" },
    board,
    html(
      "div",
      { class: "racks" },
      lineUp.names.map((_, seat) => drawRack(seat, picture, ownRack)),
      html(
        "p",
        { class: "box" },
        `${picture.box} ${picture.box === 1 ? "tile" : "tiles"} in the box`,
      ),
      picture.section &&
        html(
          "p",
          { class: "box section" },
          `The turn goes on, in the section at ${picture.section}`,
        ),
    ),
  );
}

export function drawExtra({ laidIn = "this move" }) {
  const entry = (sample, meaning) =>
    html("li", {}, html("span", { "aria-hidden": "true" }, sample), meaning);
  const colours = Object.entries(SQUARES).map(([mark, { colour, meaning }]) =>
    entry(svg("svg", { viewBox: "0 0 100 100" }, drawSquare(mark)), `On ${colour}, ${meaning}.`),
  );
  const laid = tile(cardNumber("7H"));
  laid.classList.add("laid");
  return [
    html("h2", {}, "The board"),
    html(
      "ul",
      { class: "legend" },
      colours,
      entry(laid, `Laid in ${laidIn}. The lines that scored are outlined.`),
      entry(tile(cardNumber("9S"), true), "A joker, and what it stands for."),
    ),
    html(
      "table",
      { class: "values" },
      html(
        "tr",
        {},
        ["A tile's value", "In a run", "In a set, or left on a rack"].map((title) =>
          html("th", { scope: "col" }, title),
        ),
      ),
      VALUES.map(([tiles, ...values]) =>
        html(
          "tr",
          {},
          html("th", { scope: "row" }, tiles),
          values.map((value) => html("td", {}, value)),
        ),
      ),
    ),
  ];
}
