/** The gRPC channel: credentials, deadlines, cancelling and retries. */

import {
  create,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";

import { backoffMs, LONGEST_WAIT_MS, pause } from "./backoff.js";
import { UnavailableError } from "./errors.js";
import { errorOf } from "./failures.js";
import { RefereeService } from "./v1.js";

/** The content of PEM files. */
export interface TlsOptions {
  /** The authority that signed the server's certificate. By default, those that Node.js trusts. */
  ca?: string | Uint8Array | undefined;
  /** This client's certificate chain, for mutual TLS. */
  cert?: string | Uint8Array | undefined;
  /** Its private key. */
  key?: string | Uint8Array | undefined;
}

export interface ClientOptions {
  apiKey?: string | undefined;
  /** Without it, all that is sent can be read on the way, keys and tokens too. */
  tls?: boolean | TlsOptions | undefined;
  /** The deadline of one attempt. 10 seconds by default. */
  timeoutMs?: number | undefined;
  /** No attempt starts later than this after the first. 30 seconds by default; 0 for no retries. */
  retryForMs?: number | undefined;
}

export interface CallOptions {
  /** Cancels the call and its retries. An action that was on its way may still be taken. */
  signal?: AbortSignal | undefined;
}

interface Method<Request extends DescMessage, Reply extends DescMessage> {
  name: string;
  input: Request;
  output: Reply;
}

const CHANNEL_OPTIONS = {
  "grpc.keepalive_time_ms": 30_000,
  "grpc.keepalive_timeout_ms": 10_000,
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": LONGEST_WAIT_MS,
  "grpc.use_local_subchannel_pool": 1,
};

const LOOPBACK = /^(dns:(\/\/\/)?|ipv[46]:)?(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i;

/** @internal */
export class Connection {
  readonly timeoutMs: number;
  readonly #retryForMs: number;
  readonly #grpc: grpc.Client;
  readonly #headers = new grpc.Metadata();
  readonly #underWay = new Set<AbortController>();
  #closed: Error | undefined;

  constructor(address: string, options: ClientOptions) {
    const { apiKey, tls = false, timeoutMs = 10_000, retryForMs = 30_000 } = options;
    if (!(timeoutMs > 0)) throw new RangeError("timeoutMs must be more than 0.");
    if (!(retryForMs >= 0)) throw new RangeError("retryForMs must be 0 or more.");
    if (apiKey) {
      // gRPC's own complaint would quote the key.
      if (/[^ -~]/.test(apiKey.trim())) throw new TypeError("An API key must be printable ASCII.");
      this.#headers.set("authorization", `Bearer ${apiKey.trim()}`);
    }
    this.timeoutMs = timeoutMs;
    this.#retryForMs = retryForMs;
    this.#grpc = new grpc.Client(address, credentialsFor(tls), {
      ...CHANNEL_OPTIONS,
      // A proxy named in the environment would reach its own loopback, not ours.
      "grpc.enable_http_proxy": LOOPBACK.test(address) ? 0 : 1,
    });
  }

  close(): void {
    this.#closed = new Error("The client is closed.");
    for (const controller of this.#underWay) controller.abort(this.#closed);
    this.#grpc.close();
  }

  /** A signal that follows both the caller's and `close`, until it is released. */
  scope(callers: AbortSignal | undefined): { signal: AbortSignal; release: () => void } {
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
    const { signal, release } = this.scope(options.signal);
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

  /** A unary call, with its retries. */
  async call<Request extends DescMessage, Reply extends DescMessage>(
    method: Method<Request, Reply>,
    request: MessageInitShape<Request>,
    options: CallOptions,
  ): Promise<MessageShape<Reply>> {
    const encoded = encode(method.input, request);
    const reply = await this.retry(options, (signal) =>
      this.#attempt(method.name, encoded, signal),
    );
    return fromBinary(method.output, reply);
  }

  /** One attempt at a call whose replies are streamed. */
  async *stream<Request extends DescMessage, Reply extends DescMessage>(
    method: Method<Request, Reply>,
    request: MessageInitShape<Request>,
    signal: AbortSignal,
    timeoutMs = Infinity,
  ): AsyncGenerator<MessageShape<Reply>, void> {
    signal.throwIfAborted();
    const call = this.#grpc.makeServerStreamRequest(
      pathOf(method.name),
      unchanged,
      unchanged,
      encode(method.input, request),
      this.#headers.clone(),
      { deadline: Date.now() + timeoutMs },
    );
    const cancel = call.cancel.bind(call);
    signal.addEventListener("abort", cancel);
    call.on("error", () => undefined); // Cancelling emits one when the loop below no longer listens.
    try {
      for await (const reply of call as AsyncIterable<Buffer>) {
        signal.throwIfAborted();
        yield fromBinary(method.output, reply);
      }
    } catch (error) {
      signal.throwIfAborted();
      throw isGrpcFailure(error) ? errorOf(error) : error;
    } finally {
      signal.removeEventListener("abort", cancel);
      cancel();
    }
  }

  #attempt(name: string, request: Buffer, signal: AbortSignal): Promise<Buffer> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const call = this.#grpc.makeUnaryRequest(
        pathOf(name),
        unchanged,
        unchanged,
        request,
        this.#headers.clone(),
        { deadline: Date.now() + this.timeoutMs },
        (failure, reply) => {
          signal.removeEventListener("abort", cancel);
          if (failure) reject(errorOf(failure));
          else resolve(present(reply));
        },
      );
      const cancel = call.cancel.bind(call);
      signal.addEventListener("abort", cancel);
    });
  }
}

/** A field that the contract promises, though its generated type is optional. */
export function present<T>(field: T | undefined): T {
  if (field === undefined) throw new TypeError("The server's reply is incomplete.");
  return field;
}

function credentialsFor(tls: boolean | TlsOptions): grpc.ChannelCredentials {
  if (tls === false) return grpc.credentials.createInsecure();
  const { ca, key, cert }: TlsOptions = tls === true ? {} : tls;
  const bytes = (pem: TlsOptions["ca"]) => (pem === undefined ? null : Buffer.from(pem));
  return grpc.credentials.createSsl(bytes(ca), bytes(key), bytes(cert));
}

function pathOf(method: string): string {
  return `/${RefereeService.typeName}/${method}`;
}

/** Done outside gRPC, which would report a bad field as INTERNAL and so have it retried. */
function encode<T extends DescMessage>(schema: T, message: MessageInitShape<T>): Buffer {
  return Buffer.from(toBinary(schema, create(schema, message)));
}

function unchanged(bytes: Buffer): Buffer {
  return bytes;
}

function isGrpcFailure(error: unknown): error is grpc.ServiceError {
  return error instanceof Error && "metadata" in error;
}
