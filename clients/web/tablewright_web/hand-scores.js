// The scores by hand, in a game that is dealt in hands.

import { PATIENCE_MS, stream } from "./api.js";
import { persist } from "./connection.js";
import { html, lineUp, sideMark, sideName, signed } from "./drawing/elements.js";

export class HandScores {
  /** By position, for each update that may have ended a hand. */
  #ends = new Map();
  #isWhole = true;

  /** A plug-in does not announce a hand's end, so its hands are scores that a deal or the end follows. */
  note({ position = 0, events = [], scores, outcome }) {
    const isSure = events.some(({ pepper }) => pepper?.handScored || pepper?.thrownIn);
    const isLikely = events.some(({ plugin }) => plugin && (plugin.dealt || outcome));
    if (isSure || isLikely) this.#ends.set(position, { position, scores, isSure });
  }

  /** Reads the game up to `position`, which is where the page's own watch begins. */
  async noteUpTo(position, access) {
    this.#isWhole = false;
    let from = 0;
    await persist(async () => {
      const request = { ...access, fromPosition: from };
      const signal = AbortSignal.timeout(PATIENCE_MS);
      for await (const { update } of stream("WatchGame", request, signal)) {
        this.note(update);
        if (++from >= position) break;
      }
    });
    this.#isWhole = true;
  }

  /** Each hand's points and totals, by side. */
  #hands(upTo) {
    const hands = [];
    const ends = [...this.#ends.values()].sort((one, other) => one.position - other.position);
    for (const { position, scores, isSure } of ends) {
      const points = scores.map((score, side) => score - (hands.at(-1)?.scores[side] ?? 0));
      const isHand = isSure || points.some(Boolean);
      if (isHand && position <= upTo) hands.push({ points, scores });
    }
    return hands;
  }

  /** Null until a hand has been scored. */
  draw({ position = 0 }) {
    const hands = this.#isWhole ? this.#hands(position) : [];
    if (hands.length === 0) return null;
    const heading = (_, side) => html("th", { scope: "col" }, sideMark(side), " ", sideName(side));
    const row = (title, cells) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, title),
        cells.map((cell) => html("td", {}, cell)),
      );
    const hand = ({ points }, index) =>
      row(
        index + 1,
        points.map((each) => signed(each)),
      );
    const totals = hands.at(-1).scores.map((score) => signed(score, ""));
    return html(
      "table",
      {},
      html("caption", {}, html("h2", {}, "Scores by hand")),
      html(
        "thead",
        {},
        html("tr", {}, html("th", { scope: "col" }, "Hand"), lineUp.sides.map(heading)),
      ),
      html("tbody", {}, hands.map(hand)),
      html("tfoot", {}, row("Total", totals)),
    );
  }
}
