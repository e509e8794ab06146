// Whether this page has the host's controls. The host's token is kept in storage, never in the address.

import { Refusal } from "./api.js";
import { ask } from "./connection.js";
import { showNotice } from "./dialogs.js";
import { byId } from "./drawing/elements.js";
import { keepTable, keptTable } from "./kept-tables.js";
import { addressOf, holderOf } from "./links.js";
import { replacedHolder, successorOf } from "./replacing.js";

/** Turns the address's link into the table's: `token` to follow the game by, and any `hostToken`. */
export async function openLink({ gameId, token, hostToken: offered }) {
  const kept = keptTable(gameId);
  const isHostsOwn = !token || holderOf(token) === holderOf(kept.token);
  let hostToken = null;
  let refusal = null;
  for (const candidate of new Set([offered, isHostsOwn && kept.hostToken].filter(Boolean))) {
    try {
      hostToken ??= await current(gameId, candidate);
    } catch (error) {
      if (error.reason !== "BAD_TOKEN") throw error;
      refusal = error;
    }
  }
  // Only a token that the server accepts is kept, so that no false link can displace a true one.
  if (hostToken) keepTable(gameId, { hostToken });
  if (token && offered && offered === hostToken && !isHostsOwn) keepTable(gameId, { token });
  if (!token && !hostToken) throw refusal ?? new Refusal({ reason: "BAD_TOKEN" });

  history.replaceState(history.state, "", addressOf({ gameId, token }));
  if (refusal && !hostToken) sayControlsAreGone(gameId, refusal, kept.hostToken ?? offered);
  return { gameId, token: token ?? hostToken, hostToken };
}

/** The host's token if it still works, or else the one that this browser replaced it with. */
async function current(gameId, token) {
  // GetGame would accept a guest's token too.
  if (holderOf(token) !== "host") throw new Refusal({ reason: "BAD_TOKEN" });
  try {
    await ask("GetGame", { gameId, token });
    return token;
  } catch (error) {
    const successor = error.reason === "BAD_TOKEN" && (await successorOf(gameId, token));
    if (!successor) throw error;
    return current(gameId, successor);
  }
}

/** Keeps a seated host's token up to date. For a host with no seat, the server ends the watch. */
export function followHostToken(table) {
  const { link } = table;
  table.addEventListener("scene", async () => {
    const { gameId, token, hostToken } = link;
    if (replacedHolder(table.scene.update) !== "host" || !hostToken || hostToken === token) return;
    try {
      link.hostToken = await current(gameId, hostToken);
    } catch (error) {
      if (error.reason !== "BAD_TOKEN") throw error;
      link.hostToken = null;
      byId("invitations").close();
      sayControlsAreGone(gameId, error, hostToken);
    }
    table.draw();
  });
}

/** The dead token stays until the notice has been read, so that no tab or reload misses it. */
function sayControlsAreGone(gameId, refusal, deadToken) {
  const cause = wasReplaced(refusal) ? "was replaced" : "does not work";
  showNotice(
    "no-controls",
    `The host link ${cause}. This device keeps its seat, but cannot host.`,
    () => {
      if (wasReplaced(refusal) && keptTable(gameId).hostToken === deadToken) {
        keepTable(gameId, { hostToken: null });
      }
    },
  );
}

/** A wrong token and a replaced one have the same reason. Only the sentence tells them apart. */
export function wasReplaced({ reason, message }) {
  return reason === "BAD_TOKEN" && message.includes("replaced");
}
