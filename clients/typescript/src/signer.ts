/**
 * A seated player's secrets, and the rules for using them. It makes no call.
 *
 * Signing is asynchronous, so other updates can come meanwhile. `witness` is not: it fixes the one
 * roster for which the cut may be revealed before anything is signed.
 */

import { clone, fromBinary, toBinary } from "@bufbuild/protobuf";

import { present } from "./connection.js";
import { contradiction } from "./failures.js";
import { faultInProof } from "./first-leaf.js";
import type { PlayerKey } from "./keys.js";
import {
  actionMessage,
  cuttingMessage,
  placeOf,
  promisesOf,
  type Seat,
  sittingMessage,
} from "./messages.js";
import { tableAction } from "./tables.js";
import {
  type Action,
  ActionSchema,
  type LedgerProof,
  type PublicKey,
  type Receipt,
  type Roster,
  type Setup,
  type Update,
  UpdateSchema,
} from "./v1.js";

const KEY_BYTES = 32;

export interface Cut {
  bytes: Uint8Array;
  hash: Uint8Array;
}

/** The fields of an `ApplyRequest` that go with the state of the update that was answered. */
export interface SignedAction {
  action: Action;
  signature: Uint8Array;
}

export class Signer {
  /** In an event, the head under which the server has shown the game's start. */
  ledgerHead: string | undefined;
  readonly #key: PlayerKey;
  readonly #seat: Seat;
  readonly #setup: Setup;
  /** Absent in a round, where nobody cuts. */
  readonly #cut: Cut | undefined;
  /** The roster that the cut is for, and the only update that it answers, as the proof of that. */
  #agreed: { promises: Uint8Array; closing: Update } | undefined;
  /** The earliest position at which it has seen a deal. */
  #dealtAt = Infinity;
  /** The position at which it has seen the game end, or 0. */
  #endedAt = 0;
  /** In a round, the position from which every roster must show this key in its seat. */
  #seatedAt = Infinity;
  #lacksFirstLeaf = false;
  #isCutIn = false;
  /** What the server has done wrong. From then on, nothing is taken or signed. */
  #fault: string | undefined;
  readonly #signed = new Map<string, Receipt>();

  constructor(key: PlayerKey, seat: Seat, setup: Setup, cut: Cut | undefined) {
    this.#key = key;
    this.#seat = seat;
    this.#setup = setup;
    this.#cut = cut;
  }

  /** Every receipt that it has signed and one more, each once, in order of position. */
  receiptsWith(latest: Receipt): Receipt[] {
    const all = new Map(this.#signed).set(nameOf(latest), latest);
    return [...all.values()].sort((a, b) => a.position - b.position);
  }

  /** The fields of a `SitRequest` that promise the cut. */
  async sitting(at: Update) {
    const cutHash = this.#cut?.hash ?? new Uint8Array();
    const message = sittingMessage(this.#answering(at), this.#key.publicKey, cutHash);
    return { cutHash, receipt: at.receipt, signature: await this.#key.sign(message) };
  }

  async acting(at: Update, action: Action): Promise<SignedAction> {
    const spelling = toBinary(ActionSchema, action);
    const signature = await this.#key.sign(actionMessage(this.#answering(at), spelling));
    // By now the caller may have changed its own action.
    return { action: fromBinary(ActionSchema, spelling), signature };
  }

  /** The cut, if an update that it has witnessed calls for it. */
  async cutting(at: Update): Promise<(SignedAction & Pick<Update, "state">) | undefined> {
    if (!this.#cut || !this.#agreed || !this.#isDue(at)) return undefined;
    const cut = this.#cut.bytes;
    const { closing, promises } = this.#agreed;
    const message = cuttingMessage(this.#answering(closing), cut, promises);
    const signature = await this.#key.sign(message);
    this.#stopAtFault(); // Other updates may have come meanwhile.
    if (!this.#isDue(at)) return undefined;
    return {
      action: tableAction({ case: "cut", value: { cut } }),
      signature,
      state: closing.state,
    };
  }

  cutIsIn(): void {
    this.#isCutIn = true;
  }

  /** A game that is over needs none. So without one, the next update must be the last. */
  async witnessFirstLeaf(proof: LedgerProof | undefined, event: string, keys: PublicKey[]) {
    this.#lacksFirstLeaf = !proof;
    if (!proof) return;
    this.#fault ??= await faultInProof(proof, this.#seat.gameId, event, keys);
    this.#stopAtFault();
    this.ledgerHead ??= proof.head;
  }

  /** The first after the sitting. A round has no cut to check a roster for, so all are checked. */
  witnessSeated(update: Update): void {
    if (!this.#cut) this.#seatedAt = update.position;
    this.witness(update);
  }

  /** Sees each update before the handle takes it, and throws if the server is crooked. */
  witness(update: Update): void {
    if (this.#mayUnseat(update)) this.#seatedAt = Infinity;
    this.#fault ??= this.#faultIn(update);
    this.#stopAtFault();
    const { roster, position } = update;
    if (update.outcome) this.#endedAt = position;
    if (roster?.dealt) this.#dealtAt = Math.min(this.#dealtAt, position);
    if (roster && this.#isDue(update))
      this.#agreed ??= { promises: promisesOf(roster), closing: clone(UpdateSchema, update) };
  }

  #stopAtFault(): void {
    if (this.#fault) throw contradiction(`The server ${this.#fault}.`);
  }

  #faultIn(update: Update): string | undefined {
    const { roster, position, commitment } = update;
    if (!isSame(commitment, this.#seat.commitment)) return "has changed the commitment";
    if (this.#lacksFirstLeaf && !update.outcome && position >= this.#endedAt) {
      return "has not shown this game's start in the ledger";
    }
    if (!roster) return "shows no roster";
    if (!roster.dealt && position >= this.#dealtAt) return "has taken back the first deal";
    if (position >= this.#seatedAt && !update.outcome) return this.#faultInPlaces(roster);
    if (roster.dealt) return undefined;
    const agreed = this.#agreed;
    if (!agreed) return this.#isDue(update) ? this.#faultInPlaces(roster) : undefined;
    // A watch of past positions shows the roster as it filled.
    const isKept = roster.closed
      ? isSame(promisesOf(roster), agreed.promises)
      : position < agreed.closing.position;
    return isKept ? undefined : "has changed a roster that had closed";
  }

  /** A new invitation empties an open seat. The old token sees that once the round is over. */
  #mayUnseat({ position, actingSeat, tableAction }: Update): boolean {
    const isOwn = position > this.#seatedAt && actingSeat === this.#seat.seat;
    return isOwn && tableAction?.kind.case === "tokenReplaced";
  }

  #isDue({ roster, outcome }: Update): boolean {
    if (!this.#cut || this.#isCutIn || this.#dealtAt < Infinity) return false;
    if (outcome || !roster?.closed || roster.dealt) return false;
    const own = roster.places[this.#seat.seat];
    return own !== undefined && isSame(own.cutHash, this.#cut.hash) && !own.hasCut;
  }

  #faultInPlaces({ places }: Roster): string | undefined {
    if (places.length !== this.#setup.players.length)
      return "does not show one place for each player";
    for (const [seat, { publicKey, cutHash }] of places.entries()) {
      if (!(this.#cut ? cutHash : publicKey).length) continue;
      // Or two rosters could have the same bytes.
      if (publicKey.length !== KEY_BYTES || cutHash.length !== (this.#cut?.hash.length ?? 0)) {
        return `shows a malformed promise in seat ${seat}`;
      }
      const named = this.#setup.playerKeys[seat];
      if (named?.length && !isSame(named, publicKey)) return `shows the wrong key in seat ${seat}`;
    }
    const own = places[this.#seat.seat];
    const isSeated = own && isSame(own.publicKey, this.#key.publicKey);
    return isSeated ? undefined : `shows the wrong key in seat ${this.#seat.seat}`;
  }

  /** The receipt is kept from here on, since the server may use a signature that it has refused. */
  #answering(at: Update): Uint8Array {
    this.#stopAtFault();
    const receipt = present(at.receipt);
    this.#signed.set(nameOf(receipt), receipt);
    return placeOf(this.#seat, receipt);
  }
}

function nameOf({ position, digest }: Receipt): string {
  return `${position} ${digest.join()}`;
}

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}
