// Pepper at the web table.

import { classes, html } from "../../drawing/elements.js";
import { drawExtra, drawTable, tricksOf } from "../../drawing/pepper.js";
import { drawLastTrick } from "../last-trick.js";
import { drawControls, drawHand, nameOf } from "./moves.js";
import { drawLastScore, drawStatus } from "./standing.js";

/** A picture forgets the last trick when the next hand is dealt. */
function recall({ story, picture, reasons }, earlier) {
  return {
    dwell: reasons?.age === 0 ? 4 : Math.min(story.length, 2),
    lastTrick: tricksOf(picture).findLast(({ winner }) => winner !== null) ?? earlier?.lastTrick,
  };
}

function playsOf({ leader, cards }) {
  const plays = [...cards.entries()];
  return [...plays.slice(leader), ...plays.slice(0, leader)];
}

let drawn = null;

function draw({ update, picture, lastTrick, reasons }, play) {
  const { seat } = picture;
  const table = drawTable(picture, seat === null ? null : drawHand(picture[`hand${seat}`], play));
  // A card lands once, however often its scene is drawn.
  if (picture === drawn) table.querySelector(".fresh")?.classList.remove("fresh");
  drawn = picture;
  if (lastTrick) table.append(drawLastTrick(playsOf(lastTrick), lastTrick.winner));
  const extra = [...drawExtra(picture), reasons && drawLastScore(reasons.lines)].filter(Boolean);
  const isOpen = update.seatViews || update.view.pepper.revealedHands?.some(({ cards }) => cards);
  const phase = reasons?.age === 0 ? "hand-over" : picture.trump ? "playing" : "bidding";
  return {
    table: html(
      "div",
      { class: classes("pepper-table", phase, isOpen ? "open" : "closed") },
      table,
    ),
    controls: play && drawControls(picture, play),
    status: drawStatus(picture),
    extra: extra.length ? html("div", {}, extra) : null,
  };
}

export const pepper = () => ({ recall, draw, nameOf });
