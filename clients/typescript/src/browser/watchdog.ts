/**
 * A page cannot ping, and the server sends nothing between moves, so a quiet stream looks the same
 * as a dead one. The watchdog gives up both, and the watch opens another from the next position.
 */

import { Status } from "../status.js";
import { QuietStreamError } from "../transport.js";
import { Reason } from "../v1.js";

// The times of gRPC's keepalive in the other clients.
const QUIET_MS = 30_000;
const ANSWER_MS = 10_000;

/** After these, a connection is often dead and timers are late: a phone wakes, or changes network. */
const WAKING_EVENTS = ["online", "visibilitychange"];

/** @internal */
export class Watchdog {
  readonly #stream = new AbortController();
  readonly #callers: AbortSignal;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** It aborts with the caller's signal, when the watchdog gives up, and at `end`. */
  readonly signal = this.#stream.signal;

  constructor(callers: AbortSignal) {
    this.#callers = callers;
    callers.addEventListener("abort", this.end);
  }

  /** A browser may show no headers before the first update, so having none is no failure either. */
  expectAnswer(): void {
    this.#renewAfter(ANSWER_MS);
  }

  expectUpdate(): void {
    this.#renewAfter(QUIET_MS);
  }

  /** While the caller is busy with an update, silence says nothing of the connection. */
  rest(): void {
    clearTimeout(this.#timer);
    if (typeof document === "undefined") return;
    for (const event of WAKING_EVENTS) removeEventListener(event, this.#wake);
  }

  readonly end = (): void => {
    this.rest();
    this.#callers.removeEventListener("abort", this.end);
    this.#stream.abort();
  };

  readonly renew = (): void => {
    const message = "The watch goes on in a new stream.";
    this.#stream.abort(new QuietStreamError(message, Status.UNAVAILABLE, Reason.UNSPECIFIED));
  };

  #renewAfter(ms: number): void {
    this.rest();
    this.#timer = setTimeout(this.renew, ms);
    if (typeof document === "undefined") return; // A worker has only the timer.
    for (const event of WAKING_EVENTS) addEventListener(event, this.#wake);
  }

  readonly #wake = (): void => {
    if (!document.hidden) this.renew();
  };
}
