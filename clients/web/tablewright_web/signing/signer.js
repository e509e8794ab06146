// One seat's part in "What a signing client does", in docs/records.md: it sits, cuts and signs.
//
// Whatever it makes or signs is kept before it is sent. Other tabs may be doing the same for this
// seat, so each decision is taken on what is kept, within the change that notes it.

import { call, randomId, Refusal } from "../api.js";
import { ask } from "../connection.js";
import { holderOf } from "../links.js";
import { fromBase64, toBase64 } from "./bytes.js";
import { KeptSeat } from "./kept-seat.js";
import * as messages from "./messages.js";
import { generateKey, sign } from "./player-key.js";

/** The reason with which the page stops when it will not cut. */
export const UNFAIR_SHUFFLE = "UNFAIR_SHUFFLE";
const ANOTHER_ROSTER =
  "After you had cut, the server showed other players or other cuts. " +
  "That would let it choose the deal.";

const GONE_BACK = "The server has gone back on a shuffle that was under way, or already made.";

const newCut = () => toBase64(crypto.getRandomValues(new Uint8Array(32)));

function withReceipt(kept, { receipt }) {
  const receipts = kept?.receipts ?? [];
  const isKept = receipts.some(({ digest }) => digest === receipt.digest);
  return { receipts: isKept ? receipts : [...receipts, receipt] };
}

export class Signer {
  /** `invitation` is `{gameId, token}`. */
  constructor({ gameId, token }) {
    this.invitation = { gameId, token };
    this.seat = holderOf(token);
    this.kept = new KeptSeat(gameId, this.seat);
  }

  get key() {
    return this.kept.value?.keys.at(-1);
  }

  /** Whether the roster has this browser's key in the seat. */
  sitsIn({ places }) {
    return Boolean(this.key) && places[this.seat]?.publicKey === this.key.publicKey;
  }

  /** Whether the cut that the roster has for the seat is one that this browser can reveal. */
  holdsCutIn({ places }) {
    const { cut, cutHash } = this.kept.value ?? {};
    return Boolean(cut) && places[this.seat]?.cutHash === cutHash;
  }

  /** Uses a key from elsewhere. An earlier one stays, since an audit needs it. */
  adopt(key) {
    const isOther = ({ publicKey }) => publicKey !== key.publicKey;
    return this.kept.change((kept) => ({ keys: [...(kept?.keys ?? []).filter(isOther), key] }));
  }

  /** The seat's real token, or null if the key does not sit there. */
  async claim(key = this.key) {
    try {
      return key ? (await ask("Sit", await this.#claim(key))).token : null;
    } catch (error) {
      if (!["WRONG_PLAYER_KEY", "BAD_TOKEN"].includes(error.reason)) throw error;
      return null;
    }
  }

  async sit() {
    const [key, cut] = [await generateKey(), newCut()];
    const fresh = { cut, cutHash: await messages.cutHash(cut) };
    const { update } = await ask("GetGame", this.invitation);
    // A cut that has been revealed is never promised again. A latecomer's is never asked for.
    const isSpent = (kept) => kept?.roster || kept?.hasSeenDeal;
    const kept = await this.kept.change((kept) => ({
      keys: kept?.keys ?? [key],
      ...(!isSpent(kept) && { commitment: update.commitment, ...(!kept?.cut && fresh) }),
      ...withReceipt(kept, update),
    }));
    const { cutHash } = isSpent(kept) ? fresh : kept;
    const sitting = messages.sitting(this.#place(update), this.key.publicKey, cutHash);
    const signed = { cutHash, receipt: update.receipt, signature: await sign(this.key, sitting) };
    await ask("Sit", { ...(await this.#claim(this.key)), ...signed });
  }

  /** The signature of an action, just as it is sent, in answer to an update. */
  async signAction(action, update) {
    await this.kept.change((kept) => withReceipt(kept, update));
    return sign(this.key, messages.action(this.#place(update), action));
  }

  /** Checks the latest update against what the seat has promised. Resolves to whether to cut. */
  async owesCut(update, setup) {
    const kept = await this.kept.read();
    if (!kept || update.outcome) return false;
    if (kept.complaint) throw new Refusal({ reason: UNFAIR_SHUFFLE, message: kept.complaint });
    const isBehind = ({ roster }) =>
      !roster.dealt && (kept.hasSeenDeal || (kept.roster && !roster.closed));
    // Another tab may only be ahead of this one. What the server says from now on has no such excuse.
    if (isBehind(update)) ({ update } = await call("GetGame", this.invitation));
    if (update.outcome) return false;
    if (isBehind(update)) await this.#stop(update, GONE_BACK);

    const { roster } = update;
    if (roster.dealt && !kept.hasSeenDeal)
      await this.kept.change(() => ({ cut: null, hasSeenDeal: true }));
    if (roster.dealt || !roster.closed) return false;
    if (kept.roster && !isRevealedFor(kept, update)) await this.#stop(update, ANOTHER_ROSTER);
    if (!this.holdsCutIn(roster) || roster.places[this.seat].hasCut) return false;
    const fault = this.#faultIn(update, setup);
    if (fault) await this.#stop(update, fault);
    return true;
  }

  /** One attempt, for an update at which the seat `owesCut`. `token` is the real one. */
  async cut(update, token) {
    const roster = messages.roster(update.roster.places);
    const kept = await this.kept.change((kept) => ({
      roster: kept.roster ?? roster,
      ...withReceipt(kept, update),
    }));
    if (!isRevealedFor(kept, update)) await this.#stop(update, ANOTHER_ROSTER);
    if (!kept.cut || kept.complaint) return;
    const signature = await sign(this.key, messages.cutting(this.#place(update), kept.cut, roster));
    const action = { table: { cut: { cut: kept.cut } } };
    try {
      await call("Apply", { state: update.state, token, action, signature, requestId: randomId() });
    } catch (error) {
      // The cut is in, or a later update is on its way.
      if (!["NO_EFFECT", "STALE_STATE", "GAME_OVER"].includes(error.reason)) throw error;
    }
  }

  #faultIn({ commitment, roster }, { players, playerKeys = [] }) {
    const isSound = ({ publicKey, cutHash }, seat) =>
      !cutHash ||
      ([publicKey, cutHash].every((each) => fromBase64(each).length === 32) &&
        publicKey === (playerKeys[seat] || publicKey));
    if (commitment !== this.kept.value.commitment)
      return "The server has changed its part of the shuffle since you sat down.";
    if (roster.places.length !== players.length || !roster.places.every(isSound))
      return "The server's list of who has sat down does not fit this table.";
    return this.sitsIn(roster) ? null : "The server has put another key in your seat.";
  }

  /** The receipt of the update at fault is evidence too. */
  async #stop(update, complaint) {
    await this.kept.change((kept) => ({ complaint, ...withReceipt(kept, update) }));
    throw new Refusal({ reason: UNFAIR_SHUFFLE, message: complaint });
  }

  #place(update) {
    return messages.place(this.invitation.gameId, this.seat, update);
  }

  async #claim(key) {
    const { gameId, token } = this.invitation;
    const claim = await sign(key, messages.claim(gameId, token));
    return { gameId, token, publicKey: key.publicKey, claim };
  }
}

function isRevealedFor(kept, { commitment, roster }) {
  return kept.commitment === commitment && kept.roster === messages.roster(roster.places);
}
