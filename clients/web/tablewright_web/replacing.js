// Replacing a token, and finding out which have been replaced.

import { PATIENCE_MS, randomId, stream } from "./api.js";
import { ask, persist } from "./connection.js";
import { keepReplacement, keptTable } from "./kept-tables.js";
import { holderOf, replaces } from "./links.js";
import { inBrowser, lasting } from "./storage.js";

const pendingKey = (gameId, holder) => `replacing.${gameId}.${holder}`;

/**
 * `holder` is a seat, "spectator" or "host". The request is kept until its reply has come: if the
 * page closes in between, repeating it is the only way to the host's new token.
 */
export function replaceToken({ gameId, hostToken }, holder) {
  const request = { gameId, token: hostToken, requestId: randomId() };
  if (holder === "host") request.host = true;
  else if (holder !== "spectator") request.seat = holder;
  const pending = lasting.get(pendingKey(gameId, holder));
  return send(pending?.host && pending.token === hostToken ? pending : request, holder);
}

async function send(request, holder) {
  const key = pendingKey(request.gameId, holder);
  lasting.set(key, request);
  const { token } = await ask("ReplaceToken", request);
  keepReplacement(request.gameId, token);
  lasting.delete(key);
  return token;
}

/** For a token that the server refuses: the one that this browser got in its place, if any. */
export async function successorOf(gameId, token) {
  const pending = lasting.get(pendingKey(gameId, holderOf(token)));
  const isOwn = [keptTable(gameId).token, keptTable(gameId).hostToken].includes(token);
  // A refusal means that another device got there first.
  if (pending && isOwn) await send(pending, holderOf(token)).catch(() => {});
  const kept = keptTable(gameId);
  return [kept.token, kept.hostToken].find((each) => replaces(each, token));
}

/**
 * By holder, how often its token has been replaced, on whichever device. This reads the updates that
 * no earlier count has, since trying a guest's token would fetch that guest's cards.
 */
export function countReplacements({ link, access, latest }) {
  const key = `replaced.${link.gameId}`;
  const tally = structuredClone(inBrowser.get(key)) ?? { position: 0, counts: {} };
  return persist(async () => {
    if (tally.position >= (latest.position ?? 0)) return tally.counts;
    const request = {
      gameId: link.gameId,
      token: link.hostToken ?? access.token,
      fromPosition: tally.position + 1,
    };
    // An attempt that runs out of time leaves the next one less to read.
    for await (const { update } of stream("WatchGame", request, AbortSignal.timeout(PATIENCE_MS))) {
      const holder = replacedHolder(update);
      if (holder !== null) tally.counts[holder] = (tally.counts[holder] ?? 0) + 1;
      tally.position = update.position;
      if (tally.position === latest.position) break;
    }
    inBrowser.set(key, tally);
    return tally.counts;
  });
}

/** Whose token an update replaces, or null. */
export function replacedHolder({ tableAction, actingSeat }) {
  if (!tableAction?.tokenReplaced) return null;
  return tableAction.tokenReplaced.host ? "host" : (actingSeat ?? "spectator");
}
