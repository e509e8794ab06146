// Whether the ledger has a game's start, so that the operator cannot leave the game out of its event.
//
// docs/ledger-format.md specifies the check.

import { fromBase64, joined, sha256, toBase64, toHex } from "./bytes.js";
import { verifies } from "./player-key.js";

const HASH = "[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=";
const START = RegExp(`^start ([0-9a-f]{32}) ${HASH} (.+)$`);
const HEAD = RegExp(
  `^((tablewright/ledger/[0-9a-f]{32})\n(0|[1-9][0-9]{0,17})\n(${HASH})\n)` +
    "\n(?:— [^\\s+]+ [A-Za-z0-9+/]+={0,2}\n){1,100}$",
);

/** The first argument is a `LedgerProof`, and `keys` are from GetPublicKeys. */
export async function provesStart({ head = "", leaves = [] }, gameId, event, keys = []) {
  const [, ofGame, inEvent] = START.exec(leaves[0]?.text) ?? [];
  const [, text, origin, size, root] = HEAD.exec(head) ?? [];
  if (leaves.length !== 1 || ofGame !== gameId || inEvent !== event || !root) return false;
  return (await rootFrom(leaves[0], BigInt(size))) === root && isSigned(head, text, origin, keys);
}

async function isSigned(head, text, origin, keys) {
  const ownLines = RegExp(`^— ${origin} ([A-Za-z0-9+/]{90}[AEIMQUYcgkosw048]=)$`, "gm");
  for (const [, encoded] of head.matchAll(ownLines)) {
    const signed = fromBase64(encoded);
    for (const key of keys.map(({ publicKey }) => fromBase64(publicKey))) {
      const hint = (await sha256(joined(origin, "\n", [1], key))).slice(0, 4);
      const isNamed = toHex(hint) === toHex(signed.slice(0, 4));
      if (isNamed && (await verifies(key, signed.slice(4), joined(text)))) return true;
    }
  }
  return false;
}

/** In base64, as RFC 6962 hashes it. Null if the path does not fit a tree of this size. */
async function rootFrom({ index = 0, text, path = [] }, size) {
  let at = BigInt(index);
  if (at < 0n || at >= size) return null;
  const siblings = path.map(fromBase64);
  let node = await sha256(joined([0], text));
  for (let last = size - 1n; last > 0n; at >>= 1n, last >>= 1n) {
    if ((at ^ 1n) > last) continue; // The last node of a level may have no sibling.
    const sibling = siblings.shift();
    if (sibling?.length !== node.length) return null;
    node = await sha256(at & 1n ? joined([1], sibling, node) : joined([1], node, sibling));
  }
  return siblings.length ? null : toBase64(node);
}
