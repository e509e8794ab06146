// One seat's part in "What a signing client does", in docs/records.md: it sits, cuts and signs.
//
// Whatever it makes or signs is kept before it is sent. Other tabs may be doing the same for this
// seat, so each decision is taken on what is kept, within the change that notes it.

import { call, Refusal } from "../api.js";
import { ask } from "../connection.js";
import { holderOf } from "../links.js";
import { toBase64 } from "./bytes.js";
import { contradiction, faultInRoster, GONE_BACK, isBehind, NOT_IN_LEDGER } from "./faults.js";
import { provesStart } from "./first-leaf.js";
import { KeptSeat } from "./kept-seat.js";
import * as messages from "./messages.js";
import { generateKey, sign } from "./player-key.js";

/** The reason with which the page stops for good. */
export const UNFAIR_SHUFFLE = "UNFAIR_SHUFFLE";

async function newCut() {
  const cut = toBase64(crypto.getRandomValues(new Uint8Array(32)));
  return { cut, cutHash: await messages.cutHash(cut) };
}

function withReceipt(kept, { receipt }) {
  const receipts = kept?.receipts ?? [];
  const isKept = receipts.some(({ digest }) => digest === receipt.digest);
  return { receipts: isKept ? receipts : [...receipts, receipt] };
}

export class Signer {
  /** That of the game's setup, if any. */
  event;
  /** If so nobody cuts. It is from the setup that the page shows, so the player has been told. */
  isInRound = false;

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
    const [key, fresh] = [await generateKey(), this.isInRound ? {} : await newCut()];
    const { update } = await ask("GetGame", this.invitation);
    // A cut that has been revealed is never promised again. A latecomer's is never asked for.
    const isSpent = (kept) => kept?.reveal || kept?.hasSeenDeal;
    const kept = await this.#note(update, (kept) => ({
      keys: kept?.keys ?? [key],
      ...(!isSpent(kept) && !kept?.cut && fresh),
      ...withReceipt(kept, update),
    }));
    const { cutHash } = isSpent(kept) ? fresh : kept;
    const sitting = messages.sitting(this.#place(update), this.key.publicKey, cutHash);
    const signed = { cutHash, receipt: update.receipt, signature: await sign(this.key, sitting) };
    await ask("Sit", { ...(await this.#claim(this.key)), ...signed });
  }

  /** The signature of an action, just as it is sent, in answer to an update. */
  async signAction(action, update) {
    if (!(await this.#note(update, (kept) => withReceipt(kept, update))))
      throw new Error("This browser does not have the key to this seat. Reload to use a key file.");
    if (!(await this.#checkStart(update)))
      throw new Refusal({ reason: "GAME_OVER", message: "The game is over." });
    return sign(this.key, messages.action(this.#place(update), action));
  }

  /** Checks the latest update against what the seat has promised. Resolves to whether to cut. */
  async owesCut(update, setup) {
    const kept = await this.kept.read();
    if (!kept || update.outcome) return false;
    // Another tab may only be ahead of this one. What the server says from now on has no such excuse.
    if (isBehind(kept, update)) ({ update } = await call("GetGame", this.invitation));
    if (update.outcome) return false;
    if (isBehind(kept, update)) await this.#stop(update, GONE_BACK);

    const { roster } = update;
    const isFirstDeal = roster.dealt && !kept.hasSeenDeal;
    await this.#note(update, () => isFirstDeal && { cut: null, hasSeenDeal: true });
    if (this.sitsIn(roster) && !(await this.#checkStart(update))) return false;
    if (roster.dealt || !roster.closed) return false;
    if (!this.holdsCutIn(roster) || roster.places[this.seat].hasCut) return false;
    const fault = faultInRoster(roster, setup, this.seat, this.key.publicKey);
    if (fault) await this.#stop(update, fault);
    return true;
  }

  /** In a round no cut waits on the roster, so it is checked as it comes. `access` has the real token. */
  async checkRoster(update, setup, access) {
    const fault = this.key && faultInRoster(update.roster, setup, this.seat, this.key.publicKey);
    // Once the round is over, a token that was replaced works again, and sees its seat taken.
    if (fault && !(await call("GetGame", access)).update.outcome) await this.#stop(update, fault);
  }

  /**
   * One attempt, for an update at which the seat `owesCut`. `token` is the real one.
   *
   * Every attempt answers the same update as the first. If the cut were signed with a second
   * receipt, the server could see the deals before it logged the roster.
   */
  async cut(update, token) {
    const { state, receipt, commitment } = update;
    const first = { state, receipt, commitment, roster: messages.roster(update.roster.places) };
    const kept = await this.#note(
      update,
      (kept) => !kept?.reveal && { reveal: first, ...withReceipt(kept, update) },
    );
    if (!kept?.cut) return;
    const { cut, reveal } = kept;
    const signature = await sign(
      this.key,
      messages.cutting(this.#place(reveal), cut, reveal.roster),
    );
    try {
      await call("Apply", {
        state: reveal.state,
        token,
        action: { table: { cut: { cut } } },
        signature,
      });
    } catch (error) {
      if (error.reason === "LOG_LOST_ENTRIES") await this.#stop(update, GONE_BACK);
      // The cut is in, or a later update is on its way.
      if (!["NO_EFFECT", "STALE_STATE", "GAME_OVER"].includes(error.reason)) throw error;
    }
  }

  /** In an event, the ledger must have the game's start. False if the game has ended meanwhile. */
  async #checkStart(update) {
    const { event, invitation } = this;
    if (!event || this.kept.value?.start?.event === event) return true;
    const { firstLeaf, token } = await ask("Sit", await this.#claim(this.key));
    if (!firstLeaf && (await ask("GetGame", { ...invitation, token })).update.outcome) return false;
    const { keys } = await ask("GetPublicKeys");
    // A proof that cannot be read is a false one.
    if (!(await provesStart(firstLeaf ?? {}, invitation.gameId, event, keys).catch(() => false)))
      await this.#stop(update, NOT_IN_LEDGER);
    await this.#note(update, (kept) => !kept?.start && { start: { event, head: firstLeaf.head } });
    return true;
  }

  /** Changes what is kept, unless the update contradicts it. All that is signed comes this way. */
  async #note(update, alter) {
    const kept = await this.kept.change((kept) => {
      if (kept && contradiction(kept, update)) return null;
      const changes = alter(kept);
      return kept?.commitment ? changes : { commitment: update.commitment, ...changes };
    });
    const complaint = kept && contradiction(kept, update);
    if (complaint) await this.#stop(update, complaint);
    return kept;
  }

  /** The first complaint stands, and the receipt of the update at fault is evidence too. */
  async #stop(update, complaint) {
    const kept = await this.kept.change(
      (kept) => !kept?.complaint && { complaint, ...withReceipt(kept, update) },
    );
    throw new Refusal({ reason: UNFAIR_SHUFFLE, message: kept?.complaint ?? complaint });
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
