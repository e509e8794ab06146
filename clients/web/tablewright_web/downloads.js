// The three files that `tablewright audit` needs.

import { collect } from "./api.js";
import { ask, persist } from "./connection.js";
import { html } from "./drawing/elements.js";
import { keptReceipts } from "./receipts.js";

// Each game's files have names of their own, so that a browser renames none and the command runs.
const fileName = (gameId, ending) => `game-${gameId.slice(0, 8)}.${ending}`;

export function auditCommand(gameId) {
  const [record, receipt, keys] = ["record.jsonl", "receipt.json", "keys.json"].map((ending) =>
    fileName(gameId, ending),
  );
  return `tablewright audit ${record} --receipt ${receipt} --public-key ${keys}`;
}

export async function saveRecord(access) {
  const replies = await persist(() => collect("GetRecord", access));
  const bytes = ({ chunk = "" }) => Uint8Array.from(atob(chunk), (byte) => byte.charCodeAt(0));
  save(fileName(access.gameId, "record.jsonl"), replies.map(bytes));
}

export function saveReceipt(gameId) {
  save(fileName(gameId, "receipt.json"), keptReceipts(gameId).map(line));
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
