/** The text of the files that `tablewright audit` reads beside a record. */

import { base64Encode } from "@bufbuild/protobuf/wire";

import type { PublicKey, Receipt } from "./v1.js";

export function receiptFile(receipt: Receipt, ledgerHead?: string): string {
  return jsonFile("tablewright-receipt", {
    game_id: receipt.gameId,
    position: receipt.position,
    digest: base64Encode(receipt.digest),
    key_id: receipt.keyId,
    signature: base64Encode(receipt.signature),
    ledger_head: ledgerHead,
  });
}

export function publicKeysFile(keys: PublicKey[]): string {
  return jsonFile("tablewright-public-keys", {
    keys: keys.map((key) => ({ key_id: key.keyId, public_key: base64Encode(key.publicKey) })),
  });
}

export function jsonFile(format: string, fields: object): string {
  return asciiFile(JSON.stringify({ format, version: 1, ...fields }, null, 2));
}

/** JSON as every client writes it, so that their files have the same bytes. */
export function asciiFile(json: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${json.replace(/[^\n -~]/g, escaped)}\n`;
}
