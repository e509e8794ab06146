import type { CallOptions } from "./connection.js";
import { type ApplyOptions, Game, type GameParts } from "./game.js";
import type { Action, Tokens, Update } from "./v1.js";

export type RelayOptions = Omit<ApplyOptions, "seat" | "note">;

/** A new refereed game, in the hands of its host. */
export class HostedGame extends Game {
  #tokens: Tokens;

  /** @internal */
  constructor(parts: GameParts, tokens: Tokens) {
    super({ ...parts, token: tokens.host });
    this.#tokens = tokens;
  }

  /** Hand each only to its owner, with the game's id. A bot's seat has an empty one. */
  get tokens(): Tokens {
    return this.#tokens;
  }

  /**
   * Sends a player's action with its seat's token, so that the record names the seat as sender. The
   * result is that seat's update, with its cards. The handle moves to the same position, with the
   * host's view and no events.
   */
  async relay(seat: number, action: Action | string, options: RelayOptions = {}): Promise<Update> {
    const token = this.#tokens.seats[seat];
    if (token === undefined) throw new RangeError(`There is no seat ${seat}.`);
    if (!token) throw new RangeError(`Seat ${seat} is a bot's, so it has no token.`);
    return this.applyAs(token, action, options);
  }

  /** Gives a new token for a seat or, with `undefined`, for spectators, and puts it in `tokens`. */
  override async replaceToken(
    seat: number | undefined,
    options: CallOptions = {},
  ): Promise<string> {
    const token = await super.replaceToken(seat, options);
    const old = this.#tokens;
    this.#tokens =
      seat === undefined
        ? { ...old, spectator: token }
        : { ...old, seats: old.seats.map((each, index) => (index === seat ? token : each)) };
    return token;
  }
}
