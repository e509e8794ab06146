// Pepper at the web table.

import { classes, html } from "../../drawing/elements.js";
import { drawExtra, drawTable, tricksOf } from "../../drawing/pepper.js";
import { drawControls, drawHand } from "./moves.js";
import { drawLastScore, drawLastTrick, drawStatus } from "./standing.js";

/** A picture forgets the last trick and the last score when the next hand is dealt. */
function recall({ story, picture }, earlier) {
  const reasons = story.filter(([, points]) => points !== null);
  return {
    dwell: reasons.length ? 4 : Math.min(story.length, 2),
    lastTrick: tricksOf(picture).findLast(({ winner }) => winner !== null) ?? earlier?.lastTrick,
    lastScore: reasons.length ? reasons : earlier?.lastScore,
  };
}

function draw({ update, picture, lastTrick, lastScore }, play) {
  const { seat } = picture;
  const table = drawTable(picture, seat === null ? null : drawHand(picture[`hand${seat}`], play));
  if (lastTrick) table.append(drawLastTrick(lastTrick));
  const extra = [...drawExtra(picture), lastScore && drawLastScore(lastScore)].filter(Boolean);
  const isOpen = update.seatViews || update.view.pepper.revealedHands?.some(({ cards }) => cards);
  return {
    table: html("div", { class: classes("live", isOpen && "open") }, table),
    controls: play && drawControls(picture, play),
    status: drawStatus(picture),
    extra: extra.length ? html("div", {}, extra) : null,
  };
}

export const pepper = () => ({ recall, draw });
