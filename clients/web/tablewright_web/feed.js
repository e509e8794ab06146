// Every update of a game, once and in order, through sleep, dead connections and restarts.

import { call, PATIENCE_MS, stream } from "./api.js";
import { backoffMs, setReached } from "./connection.js";
import { keepReceipt, keptReceipts } from "./receipts.js";
import { TOLD } from "./story.js";
import { mayKeepWatch, tabs } from "./tabs.js";

/** A dead connection looks just like a player who is thinking, so a silent watch is opened anew. */
const SILENCE_MS = 15_000;
/** A stream keeps all that it has brought, so a long watch is opened anew too. */
const UPDATES_PER_WATCH = 250;
const POLL_MS = 2000;

export class Feed {
  #access;
  #next;
  #onUpdate;
  #isOver = false;
  #failure = null;
  #round = new AbortController();

  /** `access` is `{gameId, token}`. */
  constructor(access, fromPosition, onUpdate) {
    this.#access = access;
    this.#next = fromPosition;
    this.#onUpdate = onUpdate;
    for (const event of ["online", "offline"]) addEventListener(event, () => this.#round.abort());
    tabs.addEventListener("change", () => this.#round.abort());
  }

  /** Takes an update from the watch or from a move's reply, whichever brings it first. */
  offer(update) {
    keepReceipt(update.receipt);
    if ((update.position ?? 0) !== this.#next) return;
    this.#next++;
    this.#isOver = Boolean(update.outcome);
    this.#onUpdate(update);
  }

  /** Makes `run` reject. */
  stop(error) {
    this.#failure = error;
    this.#round.abort();
  }

  /** Resolves when the game is over. Rejects with a refusal that waiting cannot mend. */
  async run() {
    let failures = 0;
    while (!this.#isOver && !this.#failure) {
      const round = (this.#round = new AbortController());
      try {
        if (mayKeepWatch()) await this.#watch(round, this.#next + UPDATES_PER_WATCH);
        else await this.#poll(round);
        failures = 0;
      } catch (error) {
        if (!error.isPassing) {
          setReached(this, true);
          throw error;
        }
        if (round.signal.aborted) continue;
        setReached(this, false);
        await rest(backoffMs(failures++), round.signal);
      }
    }
    setReached(this, true);
    if (this.#failure) throw this.#failure;
  }

  async #poll(round) {
    const { update } = await call("GetGame", this.#access);
    setReached(this, true);
    if ((update.position ?? 0) >= this.#next) await this.#watch(round, update.position ?? 0);
    await rest(POLL_MS, round.signal);
  }

  async #watch(round, lastPosition) {
    const watch = new AbortController();
    round.signal.addEventListener("abort", () => watch.abort());
    // A watch starts at an update that exists already, so a server that is there answers at once.
    let silence = setTimeout(() => watch.abort(), PATIENCE_MS);
    try {
      // The update of the kept receipt comes again, to show if the game was changed meanwhile.
      const kept = keptReceipts(this.#access.gameId).at(-1)?.position ?? Infinity;
      const fromPosition = Math.max(0, Math.min(this.#next - 1, kept));
      const request = { ...this.#access, fromPosition, include: TOLD };
      for await (const { update } of stream("WatchGame", request, watch.signal)) {
        setReached(this, true);
        clearTimeout(silence);
        silence = setTimeout(() => round.abort(), SILENCE_MS);
        this.offer(update);
        if (this.#next > lastPosition) return;
      }
    } finally {
      clearTimeout(silence);
    }
  }
}

function rest(ms, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", resolve);
  });
}
