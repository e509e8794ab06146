import type { CallOptions } from "./connection.js";
import type { Game, GameParts } from "./game.js";
import type { ApplyOptions } from "./options.js";
import type { Action, Tokens, Update } from "./v1.js";

export type RelayOptions = Omit<ApplyOptions, "seat" | "note">;

/** What the handle that created a refereed game has, beyond any other handle. */
export interface Hosting {
  /**
   * Hand each only to its owner, with the game's id. A bot's seat has an empty one. `replaceToken`
   * puts its new token here.
   */
  get tokens(): Tokens;

  /**
   * Sends a player's action with its seat's token, so that the record names the seat as sender. The
   * result is that seat's update, with its cards. The handle moves to the same position, with the
   * host's view and no events.
   */
  relay(seat: number, action: Action | string, options?: RelayOptions): Promise<Update>;
}

export interface HostedClass<Handle> {
  /** @internal */
  new (parts: GameParts, tokens: Tokens): Handle;
  /** Only `Client.createGame` makes one. The published types need a constructor to extend. */
  new (): Handle;
}

/**
 * A mixin, since a `HostedGame` must be an instance of its own platform's `Game`.
 * @internal
 */
export function withHosting<Handle extends Game & Hosting>(Base: typeof Game): HostedClass<Handle> {
  class Hosted extends Base implements Hosting {
    #tokens: Tokens;

    constructor(parts: GameParts, tokens: Tokens) {
      super({ ...parts, token: tokens.host });
      this.#tokens = tokens;
    }

    get tokens(): Tokens {
      // A watch may be the first to learn the host's new token.
      if (this.#tokens.host !== this.token) this.#tokens = { ...this.#tokens, host: this.token };
      return this.#tokens;
    }

    async relay(seat: number, action: Action | string, options: RelayOptions = {}) {
      const token = this.#tokens.seats[seat];
      if (token === undefined) throw new RangeError(`There is no seat ${seat}.`);
      if (!token) throw new RangeError(`Seat ${seat} is a bot's, so it has no token.`);
      return this.applyAs(token, action, options);
    }

    override async replaceToken(seat: number | "host" | undefined, options: CallOptions = {}) {
      const token = await super.replaceToken(seat, options);
      if (seat === "host") return token;
      const old = this.#tokens;
      this.#tokens =
        seat === undefined
          ? { ...old, spectator: token }
          : { ...old, seats: old.seats.map((each, index) => (index === seat ? token : each)) };
      return token;
    }
  }

  return Hosted as unknown as HostedClass<Handle>;
}
