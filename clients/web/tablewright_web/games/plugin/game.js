// Any plug-in's game at the web table: its layout or its picture, and its legal actions.

import { cardNumber } from "../../drawing/cards.js";
import { html } from "../../drawing/elements.js";
import { isCard } from "../../drawing/items.js";
import { zonesOf } from "../../drawing/layout.js";
import { drawTable, linesOf, makeRoomForLines } from "../../drawing/plugin.js";
import { sentence } from "../../drawing/story.js";
import { announce } from "../controls.js";
import { drawLastTrick } from "../last-trick.js";
import { Chooser, ownHands } from "./chooser.js";
import { drawHeld } from "./hand.js";

/** A longer trick would not fit the corner. */
const LONGEST_LAST_TRICK = 4;

const wonTrick = (picture) => zonesOf(picture, "trick").findLast(({ winner }) => winner !== null);

function recall({ update, story, picture, reasons }, earlier) {
  const first = update.events?.[0].plugin;
  const isMove = first?.moved ?? first?.withdrew;
  return {
    dwell: Math.min(story.length, reasons?.age === 0 ? 4 : 3),
    lastMove: isMove && story.length ? story[0][0] : earlier?.lastMove,
    lastTrick: wonTrick(picture) ?? earlier?.lastTrick,
  };
}

/** In the corner, once it has left the middle, unless an open hand needs that room. */
function showsLastTrick(table, picture, trick) {
  return (
    trick?.plays.length <= LONGEST_LAST_TRICK &&
    trick.plays.every(([, item]) => isCard(item, picture.hasCards)) &&
    !wonTrick(picture) &&
    table.querySelector(".middle") &&
    !table.querySelector(".at-north .items > *")
  );
}

export function plugin() {
  let chooser = null;

  function draw({ picture, lastMove, lastTrick }, play) {
    if (play && play !== chooser?.play) {
      chooser = new Chooser(play, picture);
      announce(sentence(chooser.prompt));
    }
    const controls = play && chooser.draw();
    const table = drawTable(picture, (at) =>
      play ? chooser.hand.drawHand(at) : drawHeld(ownHands(picture)[at], picture.hasCards),
    );
    if (showsLastTrick(table, picture, lastTrick)) {
      const plays = lastTrick.plays.map(([seat, item]) => [seat, cardNumber(item)]);
      table.append(drawLastTrick(plays, lastTrick.winner));
    }
    makeRoomForLines(table, linesOf(picture));
    return {
      table: html("div", { class: "plugin-table" }, table),
      controls,
      status: html(
        "div",
        { class: "asked" },
        play && html("b", {}, sentence(chooser.prompt)),
        html("span", {}, sentence(lastMove ?? "No move yet")),
      ),
      extra: null,
    };
  }

  return { recall, draw };
}
