// Keeping receipts. With one, an audit shows if the server later changes a game or cuts it short.

import { byId } from "./drawing/elements.js";
import { inBrowser } from "./storage.js";

/** In the form of `tablewright audit --receipt`. */
function inFileForm({ gameId, position = 0, digest, keyId, signature }) {
  const fields = { game_id: gameId, position, digest, key_id: keyId, signature };
  return { format: "tablewright-receipt", version: 1, ...fields };
}

/** A receipt vouches for all that came before it, so only the highest is kept. */
export function keepReceipt(fromReply) {
  const receipt = inFileForm(fromReply);
  const gameId = receipt.game_id;
  const kept = inBrowser.get(`receipt.${gameId}`);
  if (!kept || receipt.position > kept.position) {
    inBrowser.set(`receipt.${gameId}`, receipt);
  } else if (receipt.position === kept.position && receipt.digest !== kept.digest) {
    // The server has signed two versions of the game. No later receipt may replace the proof.
    if (!inBrowser.get(`disputed.${gameId}`)) inBrowser.set(`disputed.${gameId}`, kept);
    byId("rewritten").hidden = false;
  }
}

/** Those that the page has signed too, each once, in order of position. */
export function allReceipts(gameId, signed) {
  const all = [...signed.map(inFileForm), ...keptReceipts(gameId)];
  const distinct = new Map(all.map((receipt) => [receipt.digest, receipt]));
  return [...distinct.values()].sort((one, other) => one.position - other.position);
}

export function keptReceipts(gameId) {
  return [inBrowser.get(`disputed.${gameId}`), inBrowser.get(`receipt.${gameId}`)].filter(Boolean);
}
