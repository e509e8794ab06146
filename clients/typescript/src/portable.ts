/** The public names that are the same in Node.js and in a browser. */

export { ginnyO, pepper } from "./actions.js";
export type {
  GameOptions,
  GamesOptions,
  ListOptions,
  NewGame,
  OpenGameOptions,
  TableOptions,
  WatchGamesOptions,
} from "./client.js";
export type { CallOptions } from "./connection.js";
export * from "./errors.js";
export type { RelayOptions } from "./hosted.js";
export type {
  ApplyOptions,
  SeatOptions,
  SuggestOptions,
  UpdateOptions,
  WatchOptions,
} from "./options.js";
export { parseState } from "./states.js";
export { Status } from "./status.js";
export type { BotOptions, ClockOptions, Hints, Level } from "./tables.js";
