/** The transport of Node.js: a gRPC channel. */

import { type DescMessage, type DescMethod, fromBinary } from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";

import { LONGEST_WAIT_MS } from "../backoff.js";
import { present } from "../connection.js";
import { detailsOf, errorOf } from "../failures.js";
import type { Attempt, Transport } from "../transport.js";

/** The content of PEM files. */
export interface TlsOptions {
  /** The authority that signed the server's certificate. By default, those that Node.js trusts. */
  ca?: string | Uint8Array | undefined;
  /** This client's certificate chain, for mutual TLS. */
  cert?: string | Uint8Array | undefined;
  /** Its private key. */
  key?: string | Uint8Array | undefined;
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
export class GrpcTransport implements Transport {
  readonly #grpc: grpc.Client;
  readonly #headers = new grpc.Metadata();

  constructor(address: string, tls: boolean | TlsOptions, headers: Record<string, string>) {
    for (const [name, value] of Object.entries(headers)) this.#headers.set(name, value);
    this.#grpc = new grpc.Client(address, credentialsFor(tls), {
      ...CHANNEL_OPTIONS,
      // A proxy named in the environment would reach its own loopback, not ours.
      "grpc.enable_http_proxy": LOOPBACK.test(address) ? 0 : 1,
    });
  }

  async call<Reply extends DescMessage>({ method, request, signal, timeoutMs }: Attempt<Reply>) {
    signal.throwIfAborted();
    const encoded = await new Promise<Buffer>((resolve, reject) => {
      const call = this.#grpc.makeUnaryRequest(
        pathOf(method),
        unchanged,
        unchanged,
        Buffer.from(request),
        this.#headers.clone(),
        { deadline: Date.now() + timeoutMs },
        (failure, reply) => {
          signal.removeEventListener("abort", cancel);
          if (failure) reject(typed(failure));
          else resolve(present(reply));
        },
      );
      const cancel = call.cancel.bind(call);
      signal.addEventListener("abort", cancel);
    });
    return fromBinary<Reply>(method.output, encoded);
  }

  async *stream<Reply extends DescMessage>({ method, request, signal, timeoutMs }: Attempt<Reply>) {
    const call = this.#grpc.makeServerStreamRequest(
      pathOf(method),
      unchanged,
      unchanged,
      Buffer.from(request),
      this.#headers.clone(),
      { deadline: Date.now() + timeoutMs },
    );
    const cancel = call.cancel.bind(call);
    signal.addEventListener("abort", cancel);
    call.on("error", () => undefined); // Cancelling emits one when the loop below no longer listens.
    try {
      for await (const reply of call as AsyncIterable<Buffer>) {
        yield fromBinary<Reply>(method.output, reply);
      }
    } catch (error) {
      throw isGrpcFailure(error) ? typed(error) : error;
    } finally {
      signal.removeEventListener("abort", cancel);
      cancel();
    }
  }

  close(): void {
    this.#grpc.close();
  }
}

function credentialsFor(tls: boolean | TlsOptions): grpc.ChannelCredentials {
  if (tls === false) return grpc.credentials.createInsecure();
  const { ca, key, cert }: TlsOptions = tls === true ? {} : tls;
  const bytes = (pem: TlsOptions["ca"]) => (pem === undefined ? null : Buffer.from(pem));
  return grpc.credentials.createSsl(bytes(ca), bytes(key), bytes(cert));
}

function pathOf(method: DescMethod): string {
  return `/${method.parent.typeName}/${method.name}`;
}

function unchanged(bytes: Buffer): Buffer {
  return bytes;
}

function isGrpcFailure(error: unknown): error is grpc.ServiceError {
  return error instanceof Error && "metadata" in error;
}

function typed({ code, details, metadata }: grpc.StatusObject): Error {
  const [status = ""] = metadata.get("grpc-status-details-bin");
  return errorOf(code, details, detailsOf(Buffer.from(status)));
}
