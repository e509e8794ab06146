// A plug-in's layout: the seats round the table, clockwise from the viewer's at the bottom, and between
// them the tricks and piles.

import { classes, html, lineUp, plate, playerName, signed } from "./elements.js";
import { drawItem, FACE_DOWN, isCard } from "./items.js";
import { sentence } from "./story.js";

/** With more seats than these, a trick is a row of items with a name under each. */
const MOST_ROUND_A_TRICK = 4;
const MOST_BACKS = 5;

export const zonesOf = ({ zones, ...picture }, ...kinds) =>
  Array.from({ length: zones ?? 0 }, (_, at) => picture[`zone${at}`]).filter(({ kind }) =>
    kinds.includes(kind),
  );

const spoken = (text) => html("span", {}, sentence(text)).textContent;

/** The seats along each edge, from left to right or from top to bottom. */
function seatsByEdge(picture) {
  const players = lineUp.names.length;
  const [own, ...others] = lineUp.names.map((_, at) => ((picture.seat ?? 0) + at) % players);
  const aside = Math.round(others.length / 3);
  return {
    west: others.slice(0, aside).reverse(),
    north: others.slice(aside, others.length - aside),
    east: others.slice(others.length - aside),
    south: [own],
  };
}

/** Cards overlap. Anything else must be seen whole. */
export function spreadOf(items, hasCards) {
  const overlaps = (item) => isCard(item, hasCards) && item !== "JK";
  return hasCards && items.every(overlaps) ? "fanned" : "apart";
}

function drawItems(items, hasCards) {
  return html(
    "div",
    { class: `items ${spreadOf(items, hasCards)}` },
    items.map((item) => drawItem(item, hasCards)),
  );
}

function drawBacks(count, hasCards, most = MOST_BACKS) {
  return html(
    "div",
    { class: "backs", role: "img", "aria-label": `${count} face down` },
    Array.from({ length: Math.min(count, most) }, () => drawItem(FACE_DOWN, hasCards)),
    html("b", {}, count),
  );
}

function drawZone(zone, isNamed, ...content) {
  return html(
    "div",
    { class: `zone of-${zone.kind}`, role: "group", "aria-label": spoken(zone.name) },
    content,
    isNamed && html("small", { "aria-hidden": "true" }, sentence(zone.name)),
  );
}

function drawPlace(seat, picture, drawOwn) {
  const ownedBy = (zone) => zone.seat === seat;
  const hands = zonesOf(picture, "hand").filter(ownedBy);
  const drawHeld = ({ items }, at) => {
    if (items.length && items.every((item) => item === FACE_DOWN))
      return drawBacks(items.length, picture.hasCards);
    return seat === picture.seat && drawOwn ? drawOwn(at) : drawItems(items, picture.hasCards);
  };
  const drawCount = ({ name, values }) =>
    html("span", {}, sentence(name), " ", html("b", {}, signed(values[seat], "")));
  const counts = zonesOf(picture, "counter").map(drawCount);
  return html(
    "div",
    { class: "place", role: "group", "aria-label": lineUp.names[seat] },
    plate(seat, picture),
    counts.length > 0 && html("div", { class: "roles" }, counts),
    html(
      "div",
      { class: "hands" },
      hands.map((hand, at) => drawZone(hand, hands.length > 1, drawHeld(hand, at))),
    ),
  );
}

/** `edges` are given if each item is to lie in front of its player. */
function drawPlays({ plays, winner }, hasCards, edges) {
  const won = plays.findLastIndex(([seat]) => seat === winner);
  return plays.map(([seat, item], at) => {
    const edge = edges && Object.keys(edges).find((each) => edges[each].includes(seat));
    const label = at === won ? "wins" : at === 0 && isCard(item, hasCards) && "led";
    return html(
      "div",
      {
        class: classes("played", edge, at === plays.length - 1 && "fresh", at === won && "winning"),
        role: "group",
        "aria-label": lineUp.names[seat],
      },
      drawItem(item, hasCards),
      label && html("span", { class: "label" }, label),
      !edges && html("small", { "aria-hidden": "true" }, playerName(seat)),
    );
  });
}

function liesRound(trick, picture) {
  const { plays } = trick;
  return (
    zonesOf(picture, "trick").length === 1 &&
    lineUp.names.length <= MOST_ROUND_A_TRICK &&
    new Set(plays.map(([seat]) => seat)).size === plays.length &&
    picture.hasCards &&
    plays.every(([, item]) => isCard(item, true))
  );
}

function drawShared(zone, picture, edges) {
  const { hasCards } = picture;
  if (zone.kind === "pile") {
    const under = zone.hidden > 0 && drawBacks(zone.hidden, hasCards, 1);
    const shown = (zone.items.length > 0 || !under) && drawItems(zone.items, hasCards);
    return drawZone(zone, true, html("div", { class: "pile" }, under, shown));
  }
  const isRound = liesRound(zone, picture);
  const plays = drawPlays(zone, hasCards, isRound && edges);
  return drawZone(zone, true, html("div", { class: isRound ? "middle" : "plays" }, plays));
}

/** `drawOwn(at)` takes the place of each of the viewer's hands, at a table where they can be pressed. */
export function drawLayout(picture, drawOwn = null) {
  const edges = seatsByEdge(picture);
  const drawEdge = (edge) =>
    html(
      "div",
      { class: `edge at-${edge}` },
      edges[edge].map((seat) => drawPlace(seat, picture, drawOwn)),
    );
  const isCrowded = lineUp.names.length > MOST_ROUND_A_TRICK;
  return html(
    "div",
    { class: classes("layout", isCrowded && "crowded") },
    ["west", "north", "east"].map(drawEdge),
    html(
      "div",
      { class: "centre" },
      zonesOf(picture, "trick", "pile").map((zone) => drawShared(zone, picture, edges)),
    ),
    drawEdge("south"),
  );
}
