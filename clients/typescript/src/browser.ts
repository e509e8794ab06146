/** The package in a browser. */

export { Client, HostedGame } from "./browser/client.js";
export type { ClientOptions } from "./connection.js";
export { Game } from "./game.js";
export { PlayerKey } from "./keys.js";
export * from "./portable.js";
