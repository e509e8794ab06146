// The screen behind a link. It joins the game, and redraws each part as the game goes on.

import { ask } from "./connection.js";
import { byId, playerName, setLineUp } from "./drawing/elements.js";
import { showEnding } from "./ending.js";
import { drawFelt } from "./felt.js";
import { showInvitations } from "./invitations.js";
import { needsKey } from "./links.js";
import { drawOptions, setUpOptions } from "./options.js";
import { drawPrompt } from "./prompt.js";
import { setUpRules } from "./rules.js";
import { drawScoreboard, tickClocks } from "./scoreboard.js";
import { drawScoring } from "./scoring.js";
import { redraw, showScreen } from "./screen.js";
import { openInvitation } from "./signing/joining.js";
import { setUpSeats } from "./signing/seats.js";
import { storyEntry } from "./story.js";
import { Table } from "./table.js";

const STORY_ENTRIES = 300;

/** Resolves when the game is over, and rejects if the server will not show it. */
export async function showTable(link, offeredKey) {
  const [opened, { rulesets }] = await Promise.all([open(link, offeredKey), ask("ListRulesets")]);
  const { game } = opened;
  const { players, playersSign, round, ruleset } = game.setup;
  const seatsOf = (_, side) => [...players.keys()].filter((seat) => game.sides[seat] === side);
  setLineUp({ names: players, sides: game.update.scores.map(seatsOf) });

  const table = new Table(link, opened);
  const described = rulesets.find(({ name }) => name === ruleset);
  byId("title").textContent = described?.title ?? ruleset;
  setUpRules(table, described);
  setUpOptions(table);

  const unfit = [playersSign ? ".unsigned" : ".signed", round ? ".no-round" : ".in-round"];
  for (const part of document.querySelectorAll(unfit.join())) part.remove();
  if (playersSign) setUpSeats(table);

  table.addEventListener("scene", () => tell(table.scene));
  table.addEventListener("draw", () => reveal(table), { once: true });
  table.addEventListener("draw", () => draw(table));
  const ticking = setInterval(() => table.latest && tickClocks(table, table.latest), 250);
  try {
    await table.follow();
  } catch (error) {
    // A named key keeps its seat when the host makes a new invitation, and gets a new token.
    const token = error.reason === "BAD_TOKEN" && (await table.signer?.claim());
    if (!token || token === table.access.token) throw error;
    location.reload();
  } finally {
    clearInterval(ticking);
  }
}

async function open(link, offeredKey) {
  if (needsKey(link.token)) return openInvitation(link, offeredKey);
  const { gameId, token } = link;
  return { game: await ask("GetGame", { gameId, token }), token };
}

function role({ seat, link, setup }) {
  if (seat === undefined) return link.hostToken ? "You are the host" : "You are watching";
  const isAlsoHost = link.hostToken && setup.players[seat] !== "Host";
  return ["You are ", playerName(seat), isAlsoHost && " (host)"];
}

function reveal(table) {
  showScreen("game");
  const hasGuests = table.setup.players.some((_, s) => s !== table.ownSeat && !table.isBot(s));
  const { roster, outcome } = table.latest;
  const isWaiting = !outcome && (roster ? !roster.closed : !table.hasBegun);
  if (table.link.hostToken && hasGuests && isWaiting) showInvitations(table);
}

function tell(scene) {
  const entry = storyEntry(scene);
  if (entry) byId("story").prepend(entry);
  byId("story").children[STORY_ENTRIES]?.remove();
}

function draw(table) {
  drawScoreboard(table, table.scene.update, table.latest);
  drawPrompt(table);
  byId("game").classList.toggle("no-view", !table.scene.update.view);
  if (table.scene.picture) drawFelt(table.game, table.scene, table.play, table.turn?.isSending);
  drawScoring(table, table.scene, table.play);
  drawOptions(table);
  redraw(byId("role"), role(table));
  if (table.scene.closing && byId("result").hidden) showEnding(table);
}
