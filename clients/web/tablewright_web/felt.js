// Putting a game's drawing of one scene on the page.

import { byId } from "./drawing/elements.js";
import { redraw } from "./screen.js";

export function drawFelt(game, scene, play) {
  const { table, controls, status, extra } = game.draw(scene, play);
  redraw(byId("status"), status);
  redraw(byId("table"), table);
  redraw(byId("controls"), controls);
  redraw(byId("extra"), extra);
}
