// Dragging a tile to a square, or off the board and so back to the rack.

import { tile } from "../../drawing/cards.js";
import { html } from "../../drawing/elements.js";

/** A pointer that moves fewer pixels than this has only tapped. */
const SLACK = 10;

export function dragFrom(element, slot, turn) {
  element.classList.add("movable");
  element.addEventListener("pointerdown", (start) => {
    if (start.button) return;
    const ghost = html(
      "div",
      { class: "ghost", "aria-hidden": "true" },
      tile(turn.draft.rack[slot]),
    );
    const dragging = new AbortController();
    // The document listens, since a redraw may replace the element meanwhile.
    const on = (type, listener) =>
      document.addEventListener(type, listener, { signal: dragging.signal });
    const stop = () => {
      dragging.abort();
      ghost.remove();
    };
    on("pointermove", ({ x, y }) => {
      if (!ghost.isConnected && Math.hypot(x - start.x, y - start.y) > SLACK)
        document.body.append(ghost);
      ghost.style.translate = `${x}px ${y}px`;
    });
    on("pointercancel", stop);
    on("pointerup", ({ x, y }) => {
      if (ghost.isConnected) drop(document.elementFromPoint(x, y)?.dataset.square);
      stop();
    });
  });

  function drop(square) {
    turn.change((draft) => {
      if (square) draft.lay(slot, Number(square));
      else draft.takeBack(draft.squareOf(slot));
    });
  }
}
