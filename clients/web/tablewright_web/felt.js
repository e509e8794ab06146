// Putting a game's drawing of one scene on the page.

import { byId } from "./drawing/elements.js";
import { renewControls } from "./presses.js";
import { redraw } from "./screen.js";

const areas = [byId("table"), byId("controls")];
/** The `play` whose controls are live, if any. */
let offered = null;

// `inert` would do this too, but it would drop the focus, which a refused move needs again.
for (const area of areas) {
  for (const type of ["click", "keydown", "pointerdown", "submit"]) {
    const hold = (event) => {
      if (!area.classList.contains("sending")) return;
      event.stopPropagation();
      if (type === "click" || type === "submit") event.preventDefault();
    };
    area.addEventListener(type, hold, { capture: true });
  }
}

/** While a move is being sent, the game is drawn as it was, with every control off. */
export function drawFelt(game, scene, play, isSending = false) {
  const live = isSending ? null : play;
  if (live !== offered) areas.forEach(renewControls);
  offered = live;

  const { table, controls, status, extra } = game.draw(scene, play);
  redraw(byId("status"), status);
  redraw(byId("table"), table);
  redraw(byId("controls"), controls);
  redraw(byId("extra"), extra);

  for (const area of areas) {
    area.classList.toggle("sending", isSending);
    if (!isSending) continue;
    for (const control of area.querySelectorAll("button, summary, input, [role=gridcell]"))
      control.setAttribute("aria-disabled", "true");
  }
}
