import type { DescMessage, DescMethod, MessageShape } from "@bufbuild/protobuf";

import { UnavailableError } from "./errors.js";

export type Method<Request extends DescMessage, Reply extends DescMessage> = DescMethod & {
  input: Request;
  output: Reply;
};

/** One attempt at a call. */
export interface Attempt<Reply extends DescMessage> {
  method: Method<DescMessage, Reply>;
  request: Uint8Array;
  signal: AbortSignal;
  /** `Infinity` for a watch. The transport must then notice by itself if the connection dies. */
  timeoutMs: number;
}

/** A way to reach the server. It never retries, and it fails with the errors of `errorOf`. */
export interface Transport {
  call<Reply extends DescMessage>(attempt: Attempt<Reply>): Promise<MessageShape<Reply>>;
  /** Leaving the loop cancels the call. */
  stream<Reply extends DescMessage>(attempt: Attempt<Reply>): AsyncIterable<MessageShape<Reply>>;
  close?(): void;
}

/** The transport gave up a stream that may have been sound, so there is no cause to back off. */
export class QuietStreamError extends UnavailableError {}
