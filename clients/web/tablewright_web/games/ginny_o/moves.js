// The controls below the board: what the draft would score or why it would be refused, and the buttons.

import { classes, html } from "../../drawing/elements.js";
import { sentence } from "../../drawing/story.js";
import { button, controls, focusOn, moveButton, row } from "../controls.js";
import { counted } from "../wording.js";
import { drawJokerNames } from "./joker.js";
import { drawNews } from "./news.js";

const SENDS = { "aria-keyshortcuts": "Control+Enter Meta+Enter" };

const options = (...buttons) => row({ class: "options", "aria-label": "Your move" }, buttons);

function drawExchange(turn) {
  const { draft, play } = turn;
  const cancel = () => {
    turn.change(() => draft.clear());
    focusOn("exchange");
  };
  const label = draft.picked.size ? `Exchange ${counted(draft.picked.size, "tile")}` : "Exchange";
  const send = draft.text && (() => play.send(draft.text));
  return controls(
    [sentence(turn.hintWords ?? "Pick tiles to put back."), " You then fill your rack."],
    options(
      button("put back", send, { class: "commit", ...SENDS }, label),
      button("cancel", cancel, {}, "Cancel"),
    ),
  );
}

function advice({ draft }, news) {
  if (draft.picked.size) return "Now pick its square.";
  if (draft.cursor !== null)
    return `Pick tiles to lay ${draft.isDown ? "down" : "across"}. Pick the arrow to turn it.`;
  // The bar above the table has the play's player and total, so its reasons are enough here.
  const lines = news.length > 1 ? news.slice(1) : news;
  const how = lines.length < 2 && "Pick a tile and a square, in either order.";
  return [drawNews(lines), draft.picture.prompt ?? how];
}

function words(turn, news) {
  const { verdict, hintWords } = turn;
  if (!verdict) return hintWords ? sentence(hintWords) : advice(turn, news);
  return [
    hintWords && [sentence(hintWords), " "],
    verdict.isRefused && html("b", { class: "no" }, "Not yet. "),
    verdict.points !== null && html("b", { class: "yes" }, "✓ "),
    sentence(verdict.words),
  ];
}

/** The one thing that the rules allow in place of a play. It is off while tiles are out. */
function otherMove(turn) {
  const { instead } = turn.draft.picture;
  const label = { done: "End turn", pass: "Pass", exchange: "Exchange" }[instead];
  // With a key of its own, it is a new control when it comes on, and ignores a hasty press.
  if (turn.draft.laid.size) return button("no other move", null, {}, label);
  if (instead !== "exchange") return moveButton(turn.play, instead, {}, label);
  const begin = () => {
    turn.change((draft) => draft.clear({ isExchange: true }));
    focusOn("slot 0");
  };
  return button(instead, begin, {}, label);
}

/** Each button keeps its place all turn. `tools` are those that change only how the table looks. */
export function drawControls(turn, news, tools) {
  const { draft, verdict, play } = turn;
  if (draft.isExchange) return drawExchange(turn);
  if (draft.unnamed !== undefined) return drawJokerNames(turn);
  const points = verdict?.points ?? null;
  const takeBack = () => {
    turn.change(() => draft.clear());
    focusOn(turn.keyOf(turn.square));
  };
  return controls(
    words(turn, news),
    options(
      // Only a refusal turns it off: a clock does not wait for a check.
      button(
        turn.hintWords ? "play the hint" : "commit",
        verdict && !verdict.isRefused && (() => play.send(verdict.text)),
        { class: classes("commit", points === null && "unchecked"), ...SENDS },
        points === null ? "Play" : `Play for ${points}`,
      ),
      button("take back", draft.laid.size > 0 && takeBack, {}, "Take back"),
      ...tools,
      otherMove(turn),
    ),
  );
}
