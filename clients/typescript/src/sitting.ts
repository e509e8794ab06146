/** Sitting down at a table where players sign, as far as the seat's real token. */

import { type Connection, present } from "./connection.js";
import { PermissionDeniedError } from "./errors.js";
import type { GameParts } from "./game.js";
import { PlayerKey } from "./keys.js";
import { claimMessage, hashOfCut } from "./messages.js";
import { includeOf, type UpdateOptions } from "./options.js";
import { type Cut, Signer } from "./signer.js";
import { Reason, RefereeService } from "./v1.js";

const { method } = RefereeService;

export class Sittings {
  readonly #connection: Connection;
  /**
   * The signers of sittings that have failed. The server may have the promise of such a cut, and
   * could then deal with no other, so a repeated call promises the same one.
   */
  readonly #unsettled = new Map<string, Signer>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async sit(
    gameId: string,
    invitation: string,
    key: PlayerKey,
    options: UpdateOptions,
  ): Promise<GameParts> {
    if (!(key instanceof PlayerKey)) {
      throw new TypeError("The key must be a PlayerKey. Await the call that makes one.");
    }
    const connection = this.#connection;
    const { claim, seen } = await this.#approach(gameId, invitation, key, options);
    const update = present(seen.update);
    if (!update.roster || seen.seat === undefined) {
      await connection.call(method.sit, claim, options); // The server says why there is no seat.
    }
    const seat = { gameId, commitment: update.commitment, seat: present(seen.seat) };
    const setup = present(seen.setup);
    const name = `${gameId} ${seat.seat} ${key.fingerprint}`;
    const earlier = this.#unsettled.get(name);
    this.#unsettled.delete(name); // No two handles may hold one cut.
    const signer =
      earlier ?? new Signer(key, seat, setup, setup.round.length ? undefined : await newCut());
    try {
      const sitting = { ...claim, ...(await signer.sitting(update)) };
      const { token, firstLeaf } = await connection.call(method.sit, sitting, options);
      if (setup.event) {
        const { keys } = await connection.call(method.getPublicKeys, {}, options);
        await signer.witnessFirstLeaf(firstLeaf, setup.event, keys);
      }
      const request = { gameId, token, include: includeOf(options), receipt: update.receipt };
      const joined = await connection.call(method.getGame, request, options);
      const { sides, nowMs } = joined;
      signer.witnessSeated(present(joined.update));
      return { connection, update: present(joined.update), token, setup, sides, nowMs, signer };
    } catch (error) {
      this.#unsettled.set(name, signer);
      throw error;
    }
  }

  /** A look at the game, and a claim to a token that still serves. */
  async #approach(gameId: string, invitation: string, key: PlayerKey, options: UpdateOptions) {
    const claimTo = async (token: string) => {
      const claim = await key.sign(claimMessage(gameId, token));
      return { gameId, token, publicKey: key.publicKey, claim };
    };
    const lookWith = async (token: string) => ({
      seen: await this.#connection.call(method.getGame, { gameId, token }, options),
      claim: await claimTo(token),
    });
    try {
      return await lookWith(invitation);
    } catch (error) {
      if (!(error instanceof PermissionDeniedError && error.reason === Reason.BAD_TOKEN)) {
        throw error;
      }
      // The key that sits there may claim the seat's token with one that has been replaced.
      const { token } = await this.#connection.call(method.sit, await claimTo(invitation), options);
      return lookWith(token);
    }
  }
}

async function newCut(): Promise<Cut> {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return { bytes, hash: await hashOfCut(bytes) };
}
