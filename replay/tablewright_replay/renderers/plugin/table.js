// A plug-in's table: the seats, and below them the game's own picture or an outline of its data.

const HAND_AT_THE_END = /^(.*?)((?:\[[\w?]{2}\] ){4,}\[[\w?]{2}\])\s*$/;

const numbered = (picture, kind) => Array.from({ length: picture[`${kind}s`] ?? 0 }, (_, at) => picture[kind + at]);

/** In characters. A card takes two, as it did in the game's own text. */
function lengthOf(line) {
  return sentence(line, () => "..").reduce((sum, part) => sum + [...(part.textContent ?? part)].length, 0);
}

/** A line and, if it ends in a hand of cards, that hand. On a phone the hand goes below. */
const partsOf = (line) => line.match(HAND_AT_THE_END)?.slice(1) ?? [line];

/** The room that the largest picture needs, so that the table keeps one size through the game. */
const room = (() => {
  const valuesOf = (name) =>
    game.viewers.flatMap((each) =>
      Object.keys(each.items).filter((item) => name.test(item)).flatMap((item) => changes(each, item).map(([, value]) => value)),
    );
  const most = (numbers) => numbers.reduce((one, other) => Math.max(one, other ?? 0), 1);
  const lines = [...new Set(valuesOf(/^line\d+$/))].filter(Boolean);
  return {
    "--lines": most(valuesOf(/^lines$/)),
    "--rows": most(valuesOf(/^rows$/)),
    "--columns": most(lines.map(lengthOf)),
    "--folded-columns": most(lines.flatMap(partsOf).map(lengthOf)),
  };
})();

/** A card is drawn over the spaces beside it, so that columns stay in line. It makes room for a comma. */
function drawLine(line) {
  const drawn = html("div", { class: "line" }, partsOf(line).map((part) => html("span", {}, sentence(part, tile))));
  for (const card of drawn.querySelectorAll(".tile")) {
    card.classList.toggle("in-prose", /^[,.;:]/.test(card.nextSibling?.textContent ?? ""));
  }
  return drawn;
}

function drawPicture(picture) {
  return html(
    "div",
    { class: classes("picture", picture.hasCards && "of-cards"), role: "group", "aria-label": "The position", tabindex: 0 },
    html("div", {}, numbered(picture, "line").map(drawLine)),
  );
}

function drawOutline(picture) {
  const drawWord = (word) => {
    if (/^\[[\w?]{2}\]$/.test(word)) return sentence(word, tile);
    return html("span", { class: classes("word", word === "-" && "nothing") }, sentence(word));
  };
  const drawRow = ([depth, label, words]) => {
    const row = html("div", { class: classes("row", !depth && "outermost") }, html("dt", {}, sentence(label)), html("dd", {}, words.map(drawWord)));
    row.style.setProperty("--depth", depth);
    return row;
  };
  return picture.rows > 0 && html("dl", { class: "outline" }, numbered(picture, "row").map(drawRow));
}

for (const [name, value] of Object.entries(room)) byId("table").style.setProperty(name, value);

function drawTable(picture) {
  const drawSeat = (_, seat) => plate(seat, picture, html("b", {}, signed(picture.scores[sideOf(seat)], "")));
  return html(
    "div",
    { class: "plugin" },
    html("div", { class: "seats" }, game.names.map(drawSeat)),
    Number.isInteger(picture.lines) ? drawPicture(picture) : drawOutline(picture),
  );
}

function drawExtra() {
  return [];
}
