import { BaseClient } from "../client.js";
import { type CallOptions, type ClientOptions as BaseOptions, Connection } from "../connection.js";
import { replaceFile } from "./files.js";
import { Game, HostedGame } from "./game.js";
import { GrpcTransport, type TlsOptions } from "./grpc.js";

export interface ClientOptions extends BaseOptions {
  /** Without it, all that is sent can be read on the way, keys and tokens too. */
  tls?: boolean | TlsOptions | undefined;
}

/** A connection to a Tablewright server. One serves any number of games. */
export class Client extends BaseClient<Game, HostedGame> {
  /** Nothing is sent until the first call. */
  constructor(address = "localhost:50051", options: ClientOptions = {}) {
    const { tls = false } = options;
    const connection = new Connection(
      options,
      (headers) => new GrpcTransport(address, tls, headers),
    );
    super(connection, { Game, HostedGame });
  }

  /** Saves the public keys, for `tablewright audit --public-key`. */
  async savePublicKeys(path: string, options: CallOptions = {}): Promise<void> {
    await replaceFile(path, "public-keys", await this.publicKeysText(options));
  }
}
