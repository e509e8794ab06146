// The files that `tablewright audit` needs.

import { collect } from "./api.js";
import { ask, persist } from "./connection.js";
import { html } from "./drawing/elements.js";
import { holderOf, needsKey } from "./links.js";
import { allReceipts } from "./receipts.js";
import { fromBase64 } from "./signing/bytes.js";
import { KeptSeat } from "./signing/kept-seat.js";
import { inFileForm } from "./signing/player-key.js";

// Each game's files have names of their own, so that a browser renames none and the command runs.
const fileName = (gameId, ending) => `game-${gameId.slice(0, 8)}.${ending}`;

/** The key in use comes first. */
const keyFileName = (gameId, age) => fileName(gameId, `secret-key${age ? `-${age + 1}` : ""}.json`);

export function auditCommand(gameId, playerKeys) {
  const [record, receipt, keys] = ["record.jsonl", "receipt.json", "keys.json"].map((ending) =>
    fileName(gameId, ending),
  );
  const command = `tablewright audit ${record} --receipt ${receipt} --public-key ${keys}`;
  return command + playerKeys.map((_, age) => ` --player-key ${keyFileName(gameId, age)}`).join("");
}

/** What this browser keeps for the seat of a link, if it has signed there. */
export async function keptSeat({ gameId, token }) {
  return needsKey(token) ? new KeptSeat(gameId, holderOf(token)).read() : null;
}

export async function saveRecord(access) {
  const replies = await persist(() => collect("GetRecord", access));
  const bytes = ({ chunk }) => fromBase64(chunk);
  save(fileName(access.gameId, "record.jsonl"), replies.map(bytes));
}

export async function saveReceipt(link) {
  const kept = await keptSeat(link);
  const receipts = allReceipts(link.gameId, kept?.receipts ?? []);
  if (kept?.start) receipts[0] = { ...receipts[0], ledger_head: kept.start.head };
  save(fileName(link.gameId, "receipt.json"), receipts.map(line));
}

export async function savePlayerKeys(link) {
  const keys = [...(await keptSeat(link)).keys].reverse();
  keys.forEach((key, age) => save(keyFileName(link.gameId, age), [line(inFileForm(key))]));
}

export async function savePublicKeys(gameId) {
  const reply = await ask("GetPublicKeys");
  const keys = reply.keys.map((key) => ({ key_id: key.keyId, public_key: key.publicKey }));
  const file = { format: "tablewright-public-keys", version: 1, keys };
  save(fileName(gameId, "keys.json"), [line(file)]);
}

function line(value) {
  return `${JSON.stringify(value)}\n`;
}

function save(name, parts) {
  const url = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  html("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
