// The controls below the board: what the draft would score or why it would be refused, and the buttons.

import { html } from "../../drawing/elements.js";
import { sentence } from "../../drawing/story.js";
import { button, controls, focusOn, moveButton, row } from "../controls.js";
import { counted } from "../wording.js";
import { drawJokerNames } from "./joker.js";

const options = (...buttons) => row({ class: "options", "aria-label": "Your move" }, buttons);

function drawExchange(turn) {
  const { draft, play } = turn;
  const cancel = () => {
    turn.change(() => draft.clear());
    focusOn("exchange");
  };
  const label = draft.picked.size ? `Exchange ${counted(draft.picked.size, "tile")}` : "Exchange";
  return controls(
    "Pick tiles to put back. You then draw up to 7.",
    options(
      button("commit", draft.text && (() => play.send(draft.text)), { class: "commit" }, label),
      button("cancel", cancel, {}, "Cancel"),
    ),
  );
}

function advice({ draft }, { turnSection }) {
  if (draft.picked.size) return "Now pick its square.";
  if (draft.cursor !== null)
    return `Pick tiles to lay ${draft.isDown ? "down" : "across"}. Pick the arrow to turn it.`;
  if (turnSection) return `Play again in the section at ${turnSection}, or end your turn.`;
  if (
    !draft.picture.layout
      .join("")
      .split("")
      .some((_, square) => draft.cardOn(square))
  )
    return "Lay a set or a run of three or more over the star.";
  return "Pick a tile and a square, in either order.";
}

/** The one thing that the rules allow in place of a play. */
function otherMove(turn, { turnSection, drew }) {
  if (turnSection) return moveButton(turn.play, "done", {}, "End turn");
  if (!drew) return moveButton(turn.play, "pass", {}, "Pass");
  const begin = () => {
    turn.change((draft) => draft.clear({ isExchange: true }));
    focusOn("slot 0");
  };
  return button("exchange", begin, {}, "Exchange");
}

/** `tools` are the buttons that change only how the table looks. */
export function drawControls(turn, view, tools) {
  const { draft, verdict, play } = turn;
  if (draft.isExchange) return drawExchange(turn);
  if (draft.unnamed !== undefined) return drawJokerNames(turn);
  const hasPoints = verdict?.points !== undefined;
  const sign =
    verdict?.isAllowed !== undefined &&
    html("b", { class: hasPoints ? "yes" : "no" }, hasPoints ? "✓ " : "Not yet. ");
  const takeBack = () => {
    turn.change(() => draft.clear());
    focusOn(turn.keyOf(turn.square));
  };
  return controls(
    verdict ? [sign, ...sentence(verdict.words)] : advice(turn, view),
    options(
      button(
        "commit",
        verdict?.isAllowed && (() => play.send(verdict.text)),
        { class: "commit" },
        hasPoints ? `Play for ${verdict.points}` : "Play",
      ),
      draft.laid.size ? button("take back", takeBack, {}, "Take back") : otherMove(turn, view),
      ...tools,
    ),
  );
}
