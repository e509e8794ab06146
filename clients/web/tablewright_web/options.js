// What a player and the host can do besides moving, and what they should know of the table.

import { clockRules } from "./clocks.js";
import { confirmed } from "./dialogs.js";
import { saveReceipt } from "./downloads.js";
import { byId, html } from "./drawing/elements.js";
import { showInvitations } from "./invitations.js";
import { attempt, redraw } from "./screen.js";
import { inBrowser } from "./storage.js";

export function setUpOptions(table) {
  const { setup, link } = table;
  byId("leave").onclick = attempt(() => leave(table));
  byId("resign").onclick = attempt(() => resign(table));
  byId("pause").onclick = attempt(() =>
    table.apply(table.latest.paused ? "resume" : "pause", { token: link.hostToken }),
  );
  byId("abort").onclick = attempt(() => abort(table));
  byId("invite").onclick = () => showInvitations(table);
  byId("to-options").onclick = () => {
    byId("options").scrollIntoView({ block: "nearest" });
    byId("options-title").focus();
  };
  byId("receipt-so-far").onclick = attempt(() => saveReceipt(link.gameId));
  byId("got-it").onclick = () => {
    inBrowser.set(noticeKey(table), true);
    byId("first-notice").hidden = true;
  };

  const pace = byId("pace");
  pace.value = inBrowser.get("pace") ?? pace.value;
  table.pacer.moveMs = Number(pace.value);
  pace.onchange = () => inBrowser.set("pace", (table.pacer.moveMs = Number(pace.value)));

  const rules = Object.entries(setup.tableRules ?? {}).sort();
  if (setup.clock) rules.unshift(["clock", clockRules(setup.clock)]);
  const fact = ([name, value]) => [
    html("dt", {}, name.replaceAll("_", " ")),
    html("dd", {}, value),
  ];
  redraw(byId("facts"), rules.map(fact));
}

export function drawOptions(table) {
  const { latest, link, seat } = table;
  const isPlaying = !latest.outcome && seat !== undefined;
  byId("first-notice").hidden = !isPlaying || link.hostToken || inBrowser.get(noticeKey(table));
  byId("invite").hidden = !link.hostToken;
  byId("seat-options").hidden = !isPlaying;
  byId("leave").textContent = table.isAway ? "Come back" : "Let the bot play for me";
  byId("host-options").hidden = latest.outcome || !link.hostToken;
  byId("pause").textContent = latest.paused ? "Resume" : "Pause";
}

const noticeKey = ({ link, seat }) => `noticed.${link.gameId}.${seat}`;

async function leave(table) {
  if (table.isAway) return table.apply("return");
  const isLastPerson = table.latest.botSeats?.length === table.setup.players.length - 1;
  const loss = "No other person is playing, so the bots will finish the game at once.";
  if (isLastPerson && !(await confirmed("Leave it to the bots?", loss, "Leave"))) return;
  await table.apply("leave");
}

async function resign(table) {
  const hasPartner = table.sides.filter((side) => side === table.sides[table.seat]).length > 1;
  const loss = `The game ends for everyone, and ${hasPartner ? "your side loses" : "you lose"}.`;
  if (await confirmed("Resign the game?", loss, "Resign")) await table.end("resign");
}

async function abort(table) {
  const loss = "The game ends for everyone, and nobody wins.";
  if (await confirmed("Abort the game?", loss, "Abort"))
    await table.end("abort", table.link.hostToken);
}
