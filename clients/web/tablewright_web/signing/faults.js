// How a server can go back on its word about the shuffle or the event. Each check gives a complaint, or nothing.
//
// `kept` is the value of a `KeptSeat`.

import { fromBase64 } from "./bytes.js";
import * as messages from "./messages.js";

export const GONE_BACK =
  "The server has gone back on a shuffle that was under way, or already made.";
export const NOT_IN_LEDGER =
  "The server has not proved that this game is in its ledger. " +
  "That would let it leave the result out of the event.";

/** Whether the update is from before something that the seat has seen. */
export function isBehind(kept, { roster }) {
  return !roster.dealt && Boolean(kept.hasSeenDeal || (kept.reveal && !roster.closed));
}

/** What would be wrong in any update, however old. Once there is a complaint, it stands. */
export function contradiction(kept, { commitment, roster }) {
  if (kept.complaint) return kept.complaint;
  if (kept.commitment && commitment !== kept.commitment)
    return "The server has changed its part of the shuffle since you sat down.";
  const isCutting = kept.reveal && roster.closed && !roster.dealt;
  if (isCutting && messages.roster(roster.places) !== kept.reveal.roster) {
    return (
      "After you had cut, the server showed other players or other cuts. " +
      "That would let it choose the deal."
    );
  }
}

/** What keeps a seat from revealing its cut for a roster or, in a round, from playing on. */
export function faultInRoster({ places }, { players, playerKeys = [], round }, ownSeat, ownKey) {
  const isWhole = (bytes) => fromBase64(bytes).length === 32;
  const isRightKey = (key, seat) => isWhole(key) && key === (playerKeys[seat] || key);
  const isSound = ({ publicKey, cutHash }, seat) =>
    round
      ? !publicKey || isRightKey(publicKey, seat)
      : !cutHash || (isWhole(cutHash) && isRightKey(publicKey, seat));
  if (places.length !== players.length || !places.every(isSound))
    return "The server's list of who has sat down does not fit this table.";
  if (places[ownSeat].publicKey !== ownKey) return "The server has put another key in your seat.";
}
