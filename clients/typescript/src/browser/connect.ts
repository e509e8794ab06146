/** The transport of a browser: the Connect protocol, in binary. */

import {
  type DescMessage,
  type DescMethodStreaming,
  type DescMethodUnary,
  fromBinary,
} from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { createAsyncIterable } from "@connectrpc/connect/protocol";
import { createConnectTransport } from "@connectrpc/connect-web";

import { errorOf } from "../failures.js";
import { Status } from "../status.js";
import type { Attempt, Transport } from "../transport.js";
import { Watchdog } from "./watchdog.js";
import { fetchByXhr } from "./xhr.js";

/** A browser's timer fires at once if it is set for longer. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** `XMLHttpRequest` keeps all that it has brought, so a long watch goes on in a new stream. */
const UPDATES_PER_STREAM = 250;

/** @internal */
export class ConnectTransport implements Transport {
  readonly #baseUrl: string;
  readonly #headers: Record<string, string>;
  readonly #connect: ReturnType<typeof createConnectTransport>;
  /** Other streams end by themselves, which brings out whatever `fetch` has held back. */
  readonly #watches: ReturnType<typeof createConnectTransport>;

  constructor(baseUrl: string, headers: Record<string, string>) {
    this.#baseUrl = baseUrl;
    this.#headers = headers;
    const options = { baseUrl, useBinaryFormat: true };
    this.#connect = createConnectTransport(options);
    // A service worker has only `fetch`, as have Node.js and Deno.
    this.#watches =
      typeof XMLHttpRequest === "undefined"
        ? this.#connect
        : createConnectTransport({ ...options, fetch: fetchByXhr });
  }

  async call<Reply extends DescMessage>({ method, request, signal, timeoutMs }: Attempt<Reply>) {
    try {
      const reply = await this.#connect.unary(
        method as DescMethodUnary<DescMessage, Reply>,
        signal,
        timerMs(timeoutMs),
        this.#headers,
        fromBinary(method.input, request),
      );
      return reply.message;
    } catch (error) {
      throw this.#typed(error);
    }
  }

  async *stream<Reply extends DescMessage>({ method, request, signal, timeoutMs }: Attempt<Reply>) {
    const watchdog = new Watchdog(signal);
    const isWatch = method.name.startsWith("Watch");
    try {
      if (isWatch) watchdog.expectAnswer();
      const replies = await (isWatch ? this.#watches : this.#connect).stream(
        method as DescMethodStreaming<DescMessage, Reply>,
        watchdog.signal,
        timerMs(timeoutMs),
        this.#headers,
        createAsyncIterable([fromBinary(method.input, request)]),
      );
      if (isWatch) watchdog.expectUpdate();
      let count = 0;
      for await (const reply of replies.message) {
        watchdog.rest();
        yield reply;
        if (!isWatch) continue;
        if (++count === UPDATES_PER_STREAM) watchdog.renew();
        watchdog.signal.throwIfAborted();
        watchdog.expectUpdate();
      }
    } catch (error) {
      watchdog.signal.throwIfAborted();
      throw this.#typed(error);
    } finally {
      watchdog.end();
    }
  }

  #typed(error: unknown): Error {
    const { code, rawMessage, details, cause } = ConnectError.from(error);
    if (cause instanceof TypeError) {
      // That is all that a browser tells a page, whether the network failed or CORS refused.
      const causes = "It may be down, or it may not list this page's origin in --allow-origin.";
      return errorOf(
        Status.UNAVAILABLE,
        `No reply from ${this.#baseUrl} (${rawMessage}). ${causes}`,
      );
    }
    const received = details.filter((detail) => "type" in detail);
    return errorOf(code, rawMessage, received);
  }
}

/** `Connect-Timeout-Ms` takes only a whole number. */
function timerMs(timeoutMs: number): number | undefined {
  return timeoutMs > LONGEST_TIMER_MS ? undefined : Math.ceil(timeoutMs);
}
