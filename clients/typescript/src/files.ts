/** The files that `tablewright audit` reads. */

import { randomUUID } from "node:crypto";
import { rename, rm, writeFile } from "node:fs/promises";

import { checkReplaceable } from "./protected.js";
import type { PublicKey, Receipt } from "./v1.js";

/** A failure leaves no part of the new file, and does not harm an older one. */
export async function replaceFile(path: string, content: string): Promise<void> {
  await checkReplaceable(path);
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await writeFile(draft, content, { flag: "wx", flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

export function receiptFile(receipt: Receipt): string {
  return jsonFile("tablewright-receipt", {
    game_id: receipt.gameId,
    position: receipt.position,
    digest: base64(receipt.digest),
    key_id: receipt.keyId,
    signature: base64(receipt.signature),
  });
}

export function publicKeysFile(keys: PublicKey[]): string {
  return jsonFile("tablewright-public-keys", {
    keys: keys.map((key) => ({ key_id: key.keyId, public_key: base64(key.publicKey) })),
  });
}

function jsonFile(format: string, fields: object): string {
  return `${JSON.stringify({ format, version: 1, ...fields }, null, 2)}\n`;
}

function base64(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("base64");
}
