// What a player and the host can do besides moving, and what they should know of the table.

import { clockRules } from "./clocks.js";
import { confirmed } from "./dialogs.js";
import { saveReceipt } from "./downloads.js";
import { byId, html } from "./drawing/elements.js";
import { showInvitations } from "./invitations.js";
import { attempt, button, redraw } from "./screen.js";
import { inBrowser } from "./storage.js";

export function setUpOptions(table) {
  const { setup, link } = table;
  const pace = byId("pace");
  pace.value = inBrowser.get("pace") ?? pace.value;
  table.pacer.moveMs = Number(pace.value);
  pace.onchange = () => inBrowser.set("pace", (table.pacer.moveMs = Number(pace.value)));

  byId("invite").hidden = !link.hostToken;
  byId("invite").onclick = () => showInvitations(table);
  warnOfHost(table);
  byId("receipt-so-far").onclick = attempt(() => saveReceipt(link.gameId));

  const rules = Object.entries(setup.tableRules ?? {}).sort();
  if (setup.clock) rules.unshift(["clock", clockRules(setup.clock)]);
  const fact = ([name, value]) => [
    html("dt", {}, name.replaceAll("_", " ")),
    html("dd", {}, value),
  ];
  redraw(byId("facts"), rules.map(fact));
}

function warnOfHost({ seat, link }) {
  const notice = byId("first-notice");
  const key = `warned.${link.gameId}.${seat}`;
  notice.hidden = seat === undefined || Boolean(link.hostToken || inBrowser.get(key));
  notice.querySelector("button").onclick = () => inBrowser.set(key, (notice.hidden = true));
}

export function drawOptions(table) {
  const isRunning = !table.latest.outcome;
  redraw(byId("seat-options"), isRunning && table.seat !== undefined && seatOptions(table));
  redraw(byId("host-options"), isRunning && table.link.hostToken && hostOptions(table));
}

function seatOptions(table) {
  async function resign() {
    const hasPartner = table.sides.filter((side) => side === table.sides[table.seat]).length > 1;
    const loss = `The game ends for everyone, and ${hasPartner ? "your side loses" : "you lose"}.`;
    if (await confirmed("Resign the game?", loss, "Resign")) await table.end("resign");
  }
  return [
    !table.isAway && button("Let the bot play for me", () => table.apply("leave")),
    button("Resign", resign, { class: "grave" }),
  ];
}

function hostOptions(table) {
  const token = table.link.hostToken;
  async function abort() {
    const loss = "The game ends for everyone, and nobody wins.";
    if (await confirmed("Abort the game?", loss, "Abort")) await table.end("abort", token);
  }
  return [
    !table.latest.paused && button("Pause", () => table.apply("pause", { token })),
    button("Abort", abort, { class: "grave" }),
  ];
}
