// What a player signs, as docs/records.md specifies it. Bytes are given in base64, as the API has them.

import { fromBase64, joined, sha256, toBase64 } from "./bytes.js";

const label = (name) => `tablewright/v1/${name}`;

/** The game, the seat, and the update that the seat answers. */
export function place(gameId, seat, { commitment, receipt }) {
  const position = [24, 16, 8, 0].map((shift) => ((receipt.position ?? 0) >>> shift) & 255);
  return joined(gameId, fromBase64(commitment), [seat], position, fromBase64(receipt.digest));
}

export function sitting(place, publicKey, cutHash) {
  return joined(label("sitting"), place, fromBase64(publicKey), fromBase64(cutHash));
}

export function cutting(place, cut, roster) {
  return joined(label("cutting"), place, fromBase64(cut), fromBase64(roster));
}

export function action(place, sent) {
  return joined(label("action"), place, spelling(sent));
}

/** The protobuf encoding of each kind of `Action` that a seat sends from this page. */
function spelling({ text, table, plugin }) {
  if (table) return field(4, field(table.leave ? 1 : 2, []));
  return plugin ? field(18, field(1, plugin.verb)) : field(1, text);
}

function field(number, content) {
  const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >>> 7)]);
  const bytes = joined(content);
  return joined(varint((number << 3) | 2), varint(bytes.length), bytes);
}

export function claim(gameId, token) {
  return joined(label("claim"), gameId, token);
}

export async function cutHash(cut) {
  return toBase64(await sha256(joined(label("cut-hash"), fromBase64(cut))));
}

export function roster(places) {
  const promise = ({ publicKey, cutHash }) =>
    cutHash ? joined([1], fromBase64(publicKey), fromBase64(cutHash)) : [0];
  return toBase64(joined([places.length], ...places.map(promise)));
}
