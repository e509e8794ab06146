// This browser's tables, above the start form: how each stands, the way back in, and forgetting one.

import { call } from "./api.js";
import { confirmed } from "./dialogs.js";
import { byId, html } from "./drawing/elements.js";
import { wasReplaced } from "./hosting.js";
import { forgetTable, keptTables } from "./kept-tables.js";
import { addressOf, holderOf } from "./links.js";
import { attempt, redraw } from "./screen.js";
import { forgetSeats, KeptSeat } from "./signing/kept-seat.js";

/** The rest are folded away, so that the form stays near, and the server is not asked about them. */
const LATEST_TABLES = 3;
const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function showTableList() {
  byId("older").ontoggle = draw;
  addEventListener("storage", ({ key }) => (key ?? ".table.").includes(".table.") && draw());
  // The Back button may bring the page back just as it was left.
  addEventListener("pageshow", ({ persisted }) => persisted && draw());
  draw();
}

function draw() {
  const tables = keptTables().filter(({ token, hostToken }) => token ?? hostToken);
  const older = tables.slice(LATEST_TABLES);
  byId("your-tables").hidden = tables.length === 0;
  byId("older").hidden = older.length === 0;
  byId("older-count").textContent = `${older.length} more`;
  redraw(byId("latest-tables"), tables.slice(0, LATEST_TABLES).map(row));
  redraw(byId("older-tables"), byId("older").open ? older.map(row) : []);
}

function row(table) {
  const { gameId, title, players, openedAt } = table;
  const state = html("span", { class: "state" });
  stateOf(table).then((words) => state.append(...words));
  const way = html(
    "a",
    { href: addressOf(table), id: `table-${gameId}`, "data-key": `open${gameId}` },
    html("span", {}, html("b", {}, title), state),
    html("small", {}, listed(players, ", ")),
    html("small", {}, role(table), ` · ${WHEN.format(openedAt)}`),
  );
  const about = { "aria-describedby": way.id, "data-key": `forget${gameId}` };
  const button = html("button", { type: "button", ...about }, "Forget");
  button.onclick = attempt(() => forget(table));
  return html("li", {}, way, button);
}

function listed(names, between) {
  return names.flatMap((name, index) => [index ? between : "", html("bdi", {}, name)]);
}

function role({ token, hostToken, players }) {
  const name = players[holderOf(token)];
  if (name === undefined) return hostToken ? "You host" : "You watch";
  return [hostToken ? "You host, and play as " : "You play as ", html("bdi", {}, name)];
}

async function stateOf({ gameId, token, hostToken, players }) {
  try {
    const { update, sides } = await call("GetGame", { gameId, token: token ?? hostToken });
    const withdrawn = update.view?.plugin?.withdrawn ?? [];
    if (update.outcome) {
      const winners = players.filter(
        (_, seat) => update.outcome.winners?.includes(sides[seat]) && !withdrawn.includes(seat),
      );
      return winners.length > 0 ? ["Won by ", ...listed(winners, " & ")] : ["Over, with no winner"];
    }
    if (update.roster && !update.roster.dealt) return ["Not yet dealt"];
    const seat = holderOf(token);
    if (withdrawn.includes(seat)) return ["In play, without you"];
    if (update.paused) return ["Paused"];
    if (update.botSeats?.includes(seat)) return ["The bot is playing for you"];
    const isOwnTurn = update.turn === seat;
    return [isOwnTurn ? html("span", { class: "tag" }, "Your turn") : "In play"];
  } catch (error) {
    if (wasReplaced(error)) return ["Your link was replaced"];
    if (error.reason === "GAME_ARCHIVED") return ["Over, and archived"];
    const isGone = ["UNKNOWN_GAME", "BAD_TOKEN"].includes(error.reason);
    return [isGone ? "No longer on this server" : "The server did not answer"];
  }
}

async function forget({ gameId, hostToken, players }) {
  const seats = await Promise.all(players.map((_, seat) => new KeptSeat(gameId, seat).read()));
  const lost = hostToken ? "the host's controls, the links" : "your link";
  const proof = seats.some(Boolean)
    ? ", the key to your seat and your receipts"
    : " and your receipt";
  const loss = `This browser loses ${lost}${proof}. That does not end the game.`;
  if (!(await confirmed("Forget this table?", loss, "Forget"))) return;
  await forgetSeats(gameId);
  forgetTable(gameId);
  draw();
  byId(byId("your-tables").hidden ? "start-title" : "your-tables").focus();
}
