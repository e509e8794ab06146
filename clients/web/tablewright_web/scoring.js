// Where the scores came from: the reasons for the latest, under the table, and each hand's, beside it.

import { byId, html } from "./drawing/elements.js";
import { storyLine } from "./drawing/story.js";
import { redraw } from "./screen.js";

// The story has told a screen reader the same.
const reasons = html("div", { id: "reasons", "aria-hidden": "true" });
const byHand = html("div", { id: "hand-scores", class: "panel" });
byId("controls").after(reasons);
byId("side").prepend(byHand);

/** While a score is news, its reasons are held in view, but never over a player's controls. */
export function drawScoring(table, scene, play) {
  const { lines = [], age } = scene.reasons ?? {};
  const isRecent = age <= table.setup.players.length && !scene.closing;
  redraw(reasons, isRecent && !table.game.drawsReasons ? lines.map(storyLine) : []);
  reasons.classList.toggle("news", age === 0 && !play);
  redraw(byHand, table.handScores.draw(scene.update));
}
