/**
 * Whether the ledger has a game's start, so that the operator cannot leave the game out of its event.
 * docs/ledger-format.md specifies the check.
 */

import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";

import { sha256, verifies } from "./keys.js";
import { join } from "./messages.js";
import type { LedgerProof, LedgerProof_Leaf, PublicKey } from "./v1.js";

const HASH_BYTES = 32;
const HASH = "[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=";
const START = RegExp(`^start ([0-9a-f]{32}) ${HASH} (.+)$`);
const HEAD = RegExp(
  `^((tablewright/ledger/[0-9a-f]{32})\n(0|[1-9][0-9]{0,17})\n(${HASH})\n)` +
    "\n(?:— [^\\s+]+ [A-Za-z0-9+/]+={0,2}\n){1,100}$",
);

/** What the server has done wrong, if anything. */
export async function faultInProof(
  { head, leaves: [leaf, ...others] }: LedgerProof,
  gameId: string,
  event: string,
  keys: PublicKey[],
): Promise<string | undefined> {
  const [, ofGame, inEvent] = START.exec(leaf?.text ?? "") ?? [];
  if (!leaf || others.length || ofGame !== gameId || inEvent !== event) {
    return "has shown another leaf than this game's start in its event";
  }
  const [, text = "", origin = "", size = "", root] = HEAD.exec(head) ?? [];
  if (!root || !(await isSigned(head, text, origin, keys))) {
    return "has shown a head of the ledger that none of its keys has signed";
  }
  const isIncluded = (await rootFrom(leaf, BigInt(size))) === root;
  return isIncluded ? undefined : "has shown no path from this game's start to the ledger's head";
}

async function isSigned(head: string, text: string, origin: string, keys: PublicKey[]) {
  const ownLines = RegExp(`^— ${origin} ([A-Za-z0-9+/]{90}[AEIMQUYcgkosw048]=)$`, "gm");
  for (const [, encoded = ""] of head.matchAll(ownLines)) {
    const signed = base64Decode(encoded);
    for (const { publicKey } of keys) {
      const hint = (await sha256(join(origin, "\n", [1], publicKey))).subarray(0, 4);
      const isNamed = hint.every((byte, index) => byte === signed[index]);
      if (isNamed && (await verifies(publicKey, signed.subarray(4), join(text)))) return true;
    }
  }
  return false;
}

/** In base64, as RFC 6962 hashes it. There is none if the path does not fit a tree of this size. */
async function rootFrom({ index, text, path }: LedgerProof_Leaf, size: bigint) {
  if (index < 0n || index >= size) return undefined;
  const siblings = [...path];
  let node = await sha256(join([0], text));
  for (let at = index, last = size - 1n; last > 0n; at >>= 1n, last >>= 1n) {
    if ((at ^ 1n) > last) continue; // The last node of a level may have no sibling.
    const sibling = siblings.shift();
    if (sibling?.length !== HASH_BYTES) return undefined;
    node = await sha256(at & 1n ? join([1], sibling, node) : join([1], node, sibling));
  }
  return siblings.length ? undefined : base64Encode(node);
}
