/** The package in Node.js. */

export { Client, type ClientOptions } from "./node/client.js";
export { Game, HostedGame } from "./node/game.js";
export type { TlsOptions } from "./node/grpc.js";
export { PlayerKey } from "./node/keys.js";
export * from "./portable.js";
