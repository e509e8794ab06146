// The tables that this browser hosts or has joined, and their tokens.
//
// Each table has keys of its own, which are read afresh at each use, so tabs do not undo each other.

import { holderOf, replaces } from "./links.js";
import { inBrowser, lasting } from "./storage.js";

/** Any of `token` (the way back in), `hostToken`, `title`, `players` and `openedAt`. */
export function keptTable(gameId) {
  return lasting.get(`table.${gameId}`) ?? {};
}

export function keepTable(gameId, changes) {
  lasting.set(`table.${gameId}`, { ...keptTable(gameId), ...changes });
}

/** Whether the table will still be known once this tab has closed. */
export function isSaved(gameId) {
  return !lasting.isUnsaved(`table.${gameId}`);
}

/** Each with its `gameId`, the last one opened first. */
export function keptTables() {
  const ids = lasting.keys().flatMap((key) => key.match(/^table\.(.+)/)?.[1] ?? []);
  const tables = ids.map((gameId) => ({ gameId, ...keptTable(gameId) }));
  return tables.filter(({ openedAt }) => openedAt).sort((a, b) => b.openedAt - a.openedAt);
}

/** Notes a link that the server has accepted. */
export function keepVisit(link, title, players) {
  if (isWayBack(link, keptTable(link.gameId))) keepTable(link.gameId, { token: link.token });
  keepTable(link.gameId, { title, players, openedAt: Date.now() });
}

/** A host who tries a guest's link, or a player who looks on as a spectator, keeps their own. */
function isWayBack({ token }, kept) {
  if (holderOf(token) === holderOf(kept.token)) return !replaces(kept.token, token);
  if (kept.hostToken) return false;
  return !kept.token || holderOf(token) !== "spectator";
}

/** Removes all that the page has stored about a game: each such key has the game's id second. */
export function forgetTable(gameId) {
  for (const key of inBrowser.keys()) if (key.split(".")[1] === gameId) inBrowser.delete(key);
}

/** The tokens that the host hands out, by seat and as `spectator`. The server gives each only once. */
export function keptTokens(gameId) {
  return lasting.get(`tokens.${gameId}`) ?? {};
}

export function keepTokens(gameId, tokens) {
  lasting.set(`tokens.${gameId}`, { ...keptTokens(gameId), ...tokens });
}

/** Puts a new token wherever this browser has an older one of its holder. */
export function keepReplacement(gameId, token) {
  const kept = keptTable(gameId);
  if (replaces(token, kept.hostToken)) keepTable(gameId, { hostToken: token });
  if (replaces(token, kept.token)) keepTable(gameId, { token });
  if (holderOf(token) !== "host") keepTokens(gameId, { [holderOf(token)]: token });
}
