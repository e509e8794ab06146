/** The bytes that a player signs. docs/records.md specifies them. */

import { sha256 } from "./keys.js";
import type { Receipt, Roster } from "./v1.js";

/** A seat in one game. */
export interface Seat {
  gameId: string;
  commitment: Uint8Array;
  seat: number;
}

export function claimMessage(gameId: string, token: string): Uint8Array {
  return join("tablewright/v1/claim", gameId, token);
}

export function sittingMessage(place: Uint8Array, key: Uint8Array, cutHash: Uint8Array) {
  return join("tablewright/v1/sitting", place, key, cutHash);
}

export function cuttingMessage(place: Uint8Array, cut: Uint8Array, promises: Uint8Array) {
  return join("tablewright/v1/cutting", place, cut, promises);
}

export function actionMessage(place: Uint8Array, spelling: Uint8Array): Uint8Array {
  return join("tablewright/v1/action", place, spelling);
}

export function placeOf({ gameId, commitment, seat }: Seat, answered: Receipt): Uint8Array {
  const position = new Uint8Array(4);
  new DataView(position.buffer).setUint32(0, answered.position);
  return join(gameId, commitment, [seat], position, answered.digest);
}

/** What docs/records.md calls `roster`. From the closing to the deal, nothing can change it. */
export function promisesOf({ places }: Roster): Uint8Array {
  const seats = places.map(({ publicKey, cutHash }) =>
    cutHash.length ? join([1], publicKey, cutHash) : [0],
  );
  return join([places.length], ...seats);
}

export function hashOfCut(cut: Uint8Array): Promise<Uint8Array> {
  return sha256(join("tablewright/v1/cut-hash", cut));
}

export function join(...parts: (string | Uint8Array | number[])[]): Uint8Array {
  const bytes = parts.map((part) =>
    typeof part === "string" ? new TextEncoder().encode(part) : part,
  );
  return Uint8Array.from(bytes.flatMap((part) => [...part]));
}
