/** The options of a handle's calls. */

import type { CallOptions } from "./connection.js";
import type { Level } from "./tables.js";
import type { Update } from "./v1.js";

export interface SeatOptions extends CallOptions {
  /** By default the token's seat or, for the host and in an open game, the one to move. */
  seat?: number | undefined;
}

export interface SuggestOptions extends SeatOptions {
  /** Which bot to ask. By default, `"quick"`. */
  level?: Level | undefined;
}

export interface UpdateOptions extends CallOptions {
  /** The seats whose views and events to add, as `seatViews`. The host may name any. */
  seats?: number[] | undefined;
  /** Whether to add `legalActions`: the first page for the seat to move, if the token may see it. */
  legalActions?: boolean | undefined;
  /** Whether to add `story`: what led to the update, as sentences. Each of `seatViews` has its own. */
  story?: boolean | undefined;
}

export interface ApplyOptions extends SeatOptions, UpdateOptions {
  /** The host only: why it acted, such as "timed out". It is kept in the record. */
  note?: string | undefined;
  /**
   * Refereed games: the position for which the action was chosen, if a watch may have moved the
   * handle since. The action then gets a `StaleStateError`, and is never taken at a later one.
   */
  at?: Update | undefined;
}

export interface WatchOptions extends UpdateOptions {
  /** The first position to give. By default, the one that the handle is at. */
  fromPosition?: number | undefined;
}

/** @internal */
export function includeOf({ seats = [], legalActions = false, story = false }: UpdateOptions) {
  return { seats, legalActions, story };
}
