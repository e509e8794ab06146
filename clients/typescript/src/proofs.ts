/** The text of the files that `tablewright audit` reads beside a record. */

import { base64Encode } from "@bufbuild/protobuf/wire";

import type { PublicKey, Receipt } from "./v1.js";

export function receiptFile(receipt: Receipt): string {
  return jsonFile("tablewright-receipt", {
    game_id: receipt.gameId,
    position: receipt.position,
    digest: base64Encode(receipt.digest),
    key_id: receipt.keyId,
    signature: base64Encode(receipt.signature),
  });
}

export function publicKeysFile(keys: PublicKey[]): string {
  return jsonFile("tablewright-public-keys", {
    keys: keys.map((key) => ({ key_id: key.keyId, public_key: base64Encode(key.publicKey) })),
  });
}

export function jsonFile(format: string, fields: object): string {
  return `${JSON.stringify({ format, version: 1, ...fields }, null, 2)}\n`;
}
