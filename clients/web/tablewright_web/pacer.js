// Showing scenes at a pace that a person can follow. Bots move at once, so theirs come in bursts.

import { serverTime } from "./server-time.js";

/** With more than this many moves' worth of scenes waiting, they all go faster. */
const LONGEST_BACKLOG = 14;

export class Pacer {
  /** How long an ordinary move stays in view. */
  moveMs = 0;
  /** By the server's clock, when the last scene must be in view. */
  catchUpBy = Infinity;

  #show;
  #waiting = [];
  #dwell = 0;
  #shownAt = 0;
  #timer;

  constructor(show) {
    this.#show = show;
  }

  get backlog() {
    return this.#waiting.reduce((sum, scene) => sum + scene.dwell, 0);
  }

  get isBehind() {
    return this.#waiting.length > 0;
  }

  /** The viewer's own move is shown at once. */
  add(scenes, isOwnMove) {
    if (isOwnMove && !this.isBehind) this.#dwell = 0;
    this.#waiting.push(...scenes);
    this.#advance();
  }

  skip() {
    while (this.isBehind) this.#showNext();
  }

  #advance() {
    clearTimeout(this.#timer);
    while (this.isBehind) {
      const wait = this.#waitMs();
      if (wait > 1) {
        this.#timer = setTimeout(() => this.#advance(), wait);
        return;
      }
      this.#showNext();
    }
  }

  /** Short of time, the scenes that matter most, such as a trick's end, give up the least. */
  #waitMs() {
    if (document.hidden || this.#dwell === 0) return 0;
    const shownFor = performance.now() - this.#shownAt;
    const dwells = [this.#dwell, ...this.#waiting.slice(0, -1).map(({ dwell }) => dwell)];
    const share = this.#dwell ** 2 / dwells.reduce((sum, dwell) => sum + dwell ** 2, 0);
    const spare = Math.min(this.moveMs * LONGEST_BACKLOG, this.catchUpBy - serverTime() + shownFor);
    return Math.min(this.#dwell * this.moveMs, share * spare) - shownFor;
  }

  #showNext() {
    const scene = this.#waiting.shift();
    this.#dwell = scene.dwell;
    this.#shownAt = performance.now();
    this.#show(scene);
  }
}
