// The line above the table: what the game is waiting for, and the one button that goes with that.

import { byId, playerName } from "./drawing/elements.js";
import { button, redraw, say } from "./screen.js";

export function drawPrompt(table) {
  const [words, action] = prompt(table);
  say(byId("waiting-for"), words);
  redraw(byId("prompt-action"), action);
  byId("prompt").classList.toggle("yours", Boolean(table.play));
  document.title = `${table.play ? "Your turn · " : ""}${byId("title").textContent}`;
}

function prompt(table) {
  const { latest, scene, pacer, link, turn } = table;
  const mover = scene.update.turn;
  if (latest.paused && !latest.outcome) {
    const resume = () => table.apply("resume", { token: link.hostToken });
    const [words, verb] = table.hasBegun
      ? ["The host has paused the game", "Resume"]
      : [link.hostToken ? "Start once everyone is here" : "Waiting for the host to start", "Start"];
    return [words, link.hostToken && button(verb, resume, { class: "primary" })];
  }
  if (table.isAway && !latest.outcome) {
    const comeBack = button("Take my seat back", () => table.apply("return"), { class: "primary" });
    return ["The bot is playing for you", comeBack];
  }
  if (turn?.isSending) return ["Sending your move…"];
  if (table.play) return ["Your turn", button("Hint", () => turn.hint())];

  const skip = pacer.backlog > 8 && button("Skip ahead", () => pacer.skip());
  if (mover === undefined) return [pacer.isBehind ? "The last move" : "The game is over", skip];
  if (mover === table.seat) return ["You are next", skip];
  return [[playerName(mover), " to move"], skip];
}
