// The rules, in a dialog: how to play the game, and this table's own rules and clock.

import { clockRules } from "./clocks.js";
import { byId, html } from "./drawing/elements.js";
import { say } from "./screen.js";

/** `ruleset` is from ListRulesets. A server that has lost a plug-in has none. */
export function setUpRules(table, { howToPlay = [], tableRules: known = [] } = {}) {
  const { clock, hints, tableRules = {} } = table.setup;
  const ownRule = ([name, value]) => [
    html("dt", {}, `${name.replaceAll("_", " ")}: `, html("b", {}, spelt(value))),
    html("dd", {}, known.find((rule) => rule.name === name)?.description),
  ];
  const paragraphs = howToPlay.length ? howToPlay : ["This game does not say how it is played."];
  const notice = html("p", { class: "warning", role: "status" });
  const close = html("button", { class: "primary", type: "button" }, "Back to the table");
  const dialog = html(
    "dialog",
    { id: "rules-sheet", "aria-labelledby": "rules-title" },
    html("h2", { id: "rules-title" }, `How to play ${byId("title").textContent}`),
    html(
      "div",
      { tabindex: 0, autofocus: "", role: "document", "aria-labelledby": "rules-title" },
      paragraphs.map((words) => html("p", {}, words)),
      html("h3", {}, "At this table"),
      html("p", {}, clock ? `The clock gives you ${clockRules(clock)}` : "There is no clock."),
      hints === "HINTS_NONE" && html("p", {}, "There are no hints."),
      html("dl", {}, Object.entries(tableRules).sort().map(ownRule)),
    ),
    notice,
    close,
  );
  const open = html("button", { id: "to-rules", type: "button" }, "Rules");
  open.onclick = () => dialog.showModal();
  close.onclick = () => dialog.close();
  byId("to-options").before(open);
  document.body.append(dialog);

  table.addEventListener("draw", () => {
    const words = turnNotice(table);
    say(notice, words);
    notice.classList.toggle("unseen", !words);
  });
}

const spelt = (value) => (value === "true" ? "yes" : value === "false" ? "no" : value);

function turnNotice({ turn, latest, isAway }) {
  if (!turn || latest.paused || isAway) return "";
  return latest.deadlineMs ? "It is your turn, and your clock is running." : "It is your turn.";
}
