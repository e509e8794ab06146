/**
 * A seated player's secrets, and the rules for using them. It makes no call.
 *
 * Signing is asynchronous, so other updates can come meanwhile. `witness` is not: it fixes the one
 * roster for which the cut may be revealed before anything is signed.
 */

import { fromBinary, toBinary } from "@bufbuild/protobuf";

import { present } from "./connection.js";
import { contradiction } from "./failures.js";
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
  type Receipt,
  type Roster,
  type Setup,
  type Update,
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
  readonly #key: PlayerKey;
  readonly #seat: Seat;
  readonly #setup: Setup;
  readonly #cut: Cut;
  /** The roster that the cut is for, and where it was seen. */
  #agreed: { promises: Uint8Array; position: number } | undefined;
  #mayReveal = true;
  readonly #signed = new Map<string, Receipt>();

  constructor(key: PlayerKey, seat: Seat, setup: Setup, cut: Cut) {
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
    const cutHash = this.#cut.hash;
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
  async cutting(at: Update): Promise<SignedAction | undefined> {
    if (!this.#agreed || !this.#isDue(at)) return undefined;
    const cut = this.#cut.bytes;
    const message = cuttingMessage(this.#answering(at), cut, this.#agreed.promises);
    const signature = await this.#key.sign(message);
    if (!this.#isDue(at)) return undefined; // A deal may have been seen meanwhile.
    return { action: tableAction({ case: "cut", value: { cut } }), signature };
  }

  cutIsIn(): void {
    this.#mayReveal = false;
  }

  /** Sees each update before the handle takes it. One that it refuses changes nothing. */
  witness(update: Update): void {
    const { roster, position } = update;
    if (!roster) throw contradiction("The server no longer shows this table's roster.");
    if (!isSame(update.commitment, this.#seat.commitment)) {
      throw contradiction("The server shows another commitment than the one that was signed.");
    }
    const agreed = this.#agreed;
    if (roster.dealt) {
      this.#mayReveal = false;
    } else if (agreed) {
      // A watch of past positions shows the roster as it filled.
      const isEarlier = !roster.closed && position < agreed.position;
      if (!isEarlier && !(roster.closed && isSame(promisesOf(roster), agreed.promises))) {
        throw contradiction("The server shows another roster than the one that had closed.");
      }
    } else if (this.#isDue(update)) {
      const fault = this.#faultIn(roster);
      if (fault) throw contradiction(`The server's roster ${fault}, so the cut is withheld.`);
      this.#agreed = { promises: promisesOf(roster), position };
    }
  }

  #isDue({ roster, outcome }: Update): boolean {
    if (!this.#mayReveal || outcome || !roster?.closed || roster.dealt) return false;
    const own = roster.places[this.#seat.seat];
    return own !== undefined && isSame(own.cutHash, this.#cut.hash) && !own.hasCut;
  }

  #faultIn({ places }: Roster): string | undefined {
    if (places.length !== this.#setup.players.length) return "has not one place for each player";
    for (const [seat, { publicKey, cutHash }] of places.entries()) {
      if (!cutHash.length) continue;
      // Or two rosters could have the same bytes.
      if (publicKey.length !== KEY_BYTES || cutHash.length !== this.#cut.hash.length) {
        return `has a malformed promise in seat ${seat}`;
      }
      const own = seat === this.#seat.seat ? this.#key.publicKey : undefined;
      const expected = [own, this.#setup.playerKeys[seat]];
      if (expected.some((key) => key?.length && !isSame(key, publicKey))) {
        return `has the wrong key in seat ${seat}`;
      }
    }
    return undefined;
  }

  /** The receipt is kept from here on, since the server may use a signature that it has refused. */
  #answering(at: Update): Uint8Array {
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
