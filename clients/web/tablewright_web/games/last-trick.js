// The last trick, in a corner of the felt.

import { inlineCard } from "../drawing/cards.js";
import { classes, html, playerName } from "../drawing/elements.js";

/** `plays` are `[seat, card]`, from the lead on. */
export function drawLastTrick(plays, winner) {
  const drawPlay = ([seat, card]) =>
    html("span", { class: classes(seat === winner && "best") }, inlineCard(card));
  return html(
    "div",
    { class: "last-trick", role: "group", "aria-label": "Last trick" },
    html("small", { "aria-hidden": "true" }, "Last trick"),
    html("div", {}, plays.map(drawPlay)),
    html("small", {}, "to ", playerName(winner)),
  );
}
