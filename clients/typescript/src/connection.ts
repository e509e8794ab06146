/** What every call shares, whatever the transport: deadlines, cancelling and retries. */

import {
  create,
  type DescMessage,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";

import { backoffMs, pause } from "./backoff.js";
import { UnavailableError } from "./errors.js";
import { type Method, QuietStreamError, type Transport } from "./transport.js";

export interface ClientOptions {
  apiKey?: string | undefined;
  /** The deadline of one attempt. 10 seconds by default. */
  timeoutMs?: number | undefined;
  /** No attempt starts later than this after the first. 30 seconds by default; 0 for no retries. */
  retryForMs?: number | undefined;
}

export interface CallOptions {
  /** Cancels the call and its retries. An action that was on its way may still be taken. */
  signal?: AbortSignal | undefined;
}

/** @internal */
export class Connection {
  readonly timeoutMs: number;
  readonly #retryForMs: number;
  readonly #transport: Transport;
  readonly #underWay = new Set<AbortController>();
  #closed: Error | undefined;

  constructor(options: ClientOptions, open: (headers: Record<string, string>) => Transport) {
    const { apiKey, timeoutMs = 10_000, retryForMs = 30_000 } = options;
    if (!(timeoutMs > 0)) throw new RangeError("timeoutMs must be more than 0.");
    if (!(retryForMs >= 0)) throw new RangeError("retryForMs must be 0 or more.");
    // The transport's own complaint would quote the key.
    if (apiKey && /[^ -~]/.test(apiKey.trim())) {
      throw new TypeError("An API key must be printable ASCII.");
    }
    this.timeoutMs = timeoutMs;
    this.#retryForMs = retryForMs;
    this.#transport = open(apiKey ? { authorization: `Bearer ${apiKey.trim()}` } : {});
  }

  close(): void {
    this.#closed = new Error("The client is closed.");
    for (const controller of this.#underWay) controller.abort(this.#closed);
    this.#transport.close?.();
  }

  /** A signal that follows both the caller's and `close`, until it is released. */
  #scope(callers: AbortSignal | undefined): { signal: AbortSignal; release: () => void } {
    if (this.#closed) throw this.#closed;
    callers?.throwIfAborted();
    const controller = new AbortController();
    const follow = () => {
      controller.abort(callers?.reason);
    };
    callers?.addEventListener("abort", follow);
    this.#underWay.add(controller);
    const release = () => {
      callers?.removeEventListener("abort", follow);
      this.#underWay.delete(controller);
    };
    return { signal: controller.signal, release };
  }

  async retry<T>(options: CallOptions, attempt: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const lastStart = performance.now() + this.#retryForMs;
    const { signal, release } = this.#scope(options.signal);
    try {
      for (let retry = 0; ; retry++) {
        try {
          return await attempt(signal);
        } catch (error) {
          signal.throwIfAborted();
          const wait = backoffMs(retry);
          if (!(error instanceof UnavailableError) || performance.now() + wait > lastStart) {
            throw error;
          }
          await pause(wait, signal);
        }
      }
    } finally {
      release();
    }
  }

  /** Retries with no time limit. Each attempt must go on from the last item of those before it. */
  async *follow<T>(
    options: CallOptions,
    attempt: (signal: AbortSignal) => AsyncIterable<T>,
  ): AsyncGenerator<T, void> {
    const { signal, release } = this.#scope(options.signal);
    try {
      for (let retry = 0; ; retry++) {
        try {
          for await (const item of attempt(signal)) {
            retry = 0;
            yield item;
          }
          return;
        } catch (error) {
          if (!(error instanceof UnavailableError)) throw error;
          if (error instanceof QuietStreamError) retry = 0;
        }
        await pause(backoffMs(retry), signal);
      }
    } finally {
      release();
    }
  }

  /** A unary call, with its retries. */
  async call<Request extends DescMessage, Reply extends DescMessage>(
    method: Method<Request, Reply>,
    request: MessageInitShape<Request>,
    options: CallOptions,
  ): Promise<MessageShape<Reply>> {
    const attempt = { method, request: encode(method.input, request), timeoutMs: this.timeoutMs };
    return this.retry(options, (signal) => this.#transport.call({ ...attempt, signal }));
  }

  /** One attempt at a call whose replies are streamed. */
  async *stream<Request extends DescMessage, Reply extends DescMessage>(
    method: Method<Request, Reply>,
    request: MessageInitShape<Request>,
    signal: AbortSignal,
    timeoutMs = Infinity,
  ): AsyncGenerator<MessageShape<Reply>, void> {
    signal.throwIfAborted();
    const attempt = { method, request: encode(method.input, request), signal, timeoutMs };
    try {
      for await (const reply of this.#transport.stream(attempt)) {
        signal.throwIfAborted();
        yield reply;
      }
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    }
  }
}

/** A field that the contract promises, though its generated type is optional. */
export function present<T>(field: T | undefined): T {
  if (field === undefined) throw new TypeError("The server's reply is incomplete.");
  return field;
}

/** Done outside the transport, which would report a bad field as INTERNAL and so have it retried. */
function encode<T extends DescMessage>(schema: T, message: MessageInitShape<T>): Uint8Array {
  return toBinary(schema, create(schema, message));
}
