export { ginnyO, pepper } from "./actions.js";
export { Client } from "./client.js";
export type { GameOptions, OpenGameOptions, TableOptions } from "./client.js";
export type { CallOptions, ClientOptions, TlsOptions } from "./connection.js";
export * from "./errors.js";
export { Game, HostedGame } from "./game.js";
export type { ApplyOptions, SeatOptions, UpdateOptions, WatchOptions } from "./game.js";
export { parseState } from "./states.js";
