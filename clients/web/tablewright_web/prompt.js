// The bar above the table: what the game is waiting for, and the one button that goes with that.

import { byId, playerName } from "./drawing/elements.js";
import { attempt, say } from "./screen.js";

/** With this many moves' worth of scenes still to show, the viewer may skip them. */
const LONG_BACKLOG = 12;

export function drawPrompt(table) {
  const [words, label, work] = prompt(table);
  say(byId("waiting-for"), words);
  const button = byId("prompt-action");
  if (!label && document.activeElement === button) byId("play-area").focus({ preventScroll: true });
  button.hidden = !label;
  button.onclick = attempt(work);
  button.classList.toggle("primary", Boolean(table.latest.paused || table.isAway));
  say(button, label);
  byId("prompt").classList.toggle("yours", Boolean(table.play));
  document.title = `${table.play ? "Your turn · " : ""}${byId("title").textContent}`;
}

function prompt(table) {
  const { latest, scene, pacer, link, turn } = table;
  if (latest.paused && !latest.outcome) {
    const resume = () => table.apply("resume", { token: link.hostToken });
    if (table.hasBegun) return ["The host has paused the game", link.hostToken && "Resume", resume];
    if (link.hostToken) return ["Start once everyone is here", "Start", resume];
    return ["Waiting for the host to start"];
  }
  if (table.isAway && !latest.outcome) {
    return ["The bot is playing for you", "Come back", () => table.apply("return")];
  }
  if (turn?.isSending) return ["Sending your move…"];
  if (table.play) return ["Your turn", "Hint", () => turn.hint()];
  return [
    waitingFor(table, scene.update),
    pacer.backlog > LONG_BACKLOG && "Skip ahead",
    () => pacer.skip(),
  ];
}

function waitingFor({ seat, isAway }, { turn, outcome }) {
  if (outcome) return "The game is over";
  if (turn === undefined) return "Dealing next";
  return turn === seat && !isAway ? "You are next" : [playerName(turn), " to move"];
}
