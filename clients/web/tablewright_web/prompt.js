// The bar above the table: what the game is waiting for, and the one button that goes with that.

import { byId, html, playerName } from "./drawing/elements.js";
import { sentence } from "./drawing/story.js";
import { announce } from "./games/controls.js";
import { quoted } from "./games/wording.js";
import { attempt, say } from "./screen.js";
import { offerOfSeat, waitingForDeal } from "./signing/seats.js";

/** With this many moves' worth of scenes still to show, the viewer may skip them. */
const LONG_BACKLOG = 12;

export function drawPrompt(table) {
  const offer = offerOfSeat(table);
  const [words, label, work] = offer ?? prompt(table);
  say(byId("waiting-for"), words);
  const button = byId("prompt-action");
  if (!label && document.activeElement === button) byId("play-area").focus({ preventScroll: true });
  button.hidden = !label;
  button.onclick = attempt(work);
  button.classList.toggle("primary", Boolean(offer || table.latest.paused || table.isAway));
  say(button, label, label === "Hint" && html("small", {}, "quick bot"));
  button.ariaLabel = label || null;
  byId("prompt").classList.toggle("yours", Boolean(table.play));
  document.title = [summons(table), byId("title").textContent].filter(Boolean).join(" · ");
}

/** For a tab in the background. */
function summons({ play, isDealt, latest, seat }) {
  if (play) return "Your turn";
  const { cutHash, hasCut } = latest.roster?.places[seat] ?? {};
  return !isDealt && !latest.outcome && latest.roster.closed && cutHash && !hasCut && "Your cut";
}

function prompt(table) {
  const { latest, scene, pacer, link, turn } = table;
  const awaitsDeal = !table.isDealt && !latest.outcome;
  if (awaitsDeal && !(latest.paused && link.hostToken)) return [waitingForDeal(table)];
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
  const hasHints = table.setup.hints !== "HINTS_NONE";
  if (table.play) return ["Your turn", hasHints && "Hint", () => hint(table)];
  if (turn?.trouble && !turn.play) return [`Asking again for your moves. ${turn.trouble}`];
  return [
    waitingFor(table, scene.update),
    pacer.backlog > LONG_BACKLOG && "Skip ahead",
    () => pacer.skip(),
  ];
}

/** The game marks it on the table, and a screen reader is told. */
async function hint(table) {
  const { turn, game } = table;
  const text = await turn.hint();
  if (table.turn !== turn) return;
  const words = game.nameOf?.(text) ?? text.replaceAll("@", " on ");
  announce("The quick bot suggests: ", sentence(quoted(words, true)), ".");
}

function waitingFor({ seat, isAway }, { turn, outcome, view }) {
  if (outcome) return "The game is over";
  if (turn === undefined) return view ? "Dealing next" : "The game is in play";
  if (view?.plugin?.withdrawn?.includes(seat))
    return ["You are out. ", playerName(turn), " to move"];
  return turn === seat && !isAway ? "You are next" : [playerName(turn), " to move"];
}
