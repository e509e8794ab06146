import { BaseClient } from "../client.js";
import { type ClientOptions, Connection } from "../connection.js";
import { Game } from "../game.js";
import { type Hosting, withHosting } from "../hosted.js";
import { ConnectTransport } from "./connect.js";

interface Hosted extends Game, Hosting {}

/** A new refereed game, in the hands of its host. */
export class HostedGame extends withHosting<Hosted>(Game) {}

/** A connection to a Tablewright server. One serves any number of games. */
export class Client extends BaseClient<Game, HostedGame> {
  /**
   * Nothing is sent until the first call.
   * @param address The URL of the server's HTTP port, such as `"https://example.com:8080"`, or a
   * path on the page's own origin. By default, that origin.
   */
  constructor(address = "/", options: ClientOptions = {}) {
    // Code that was written for Node.js must not lose its encryption unawares.
    if ("tls" in options && options.tls) {
      throw new TypeError("A browser takes no tls option. Give an address that starts https://.");
    }
    const url = baseUrl(address);
    const connection = new Connection(options, (headers) => new ConnectTransport(url, headers));
    super(connection, { Game, HostedGame });
  }
}

/** `fetch` reports a bad URL as it does a network that is down, and that would be retried. */
function baseUrl(address: string): string {
  try {
    const url = new URL(address, address.startsWith("/") ? location.href : undefined);
    const hasNoMore = url.href === url.origin + url.pathname;
    if (hasNoMore && ["http:", "https:"].includes(url.protocol)) return url.href;
  } catch {
    // It gets the message below, which does not quote it: a link may hold a token.
  }
  throw new TypeError(
    'The address must be the URL of the HTTP port, such as "https://example.com:8080", ' +
      "with no password, query or fragment.",
  );
}
