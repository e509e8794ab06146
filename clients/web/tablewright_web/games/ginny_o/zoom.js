// On a phone a square is smaller than a finger. This frame can show the board larger, and scroll it.

import { classes, html } from "../../drawing/elements.js";

export class Zoom {
  isOn = false;
  /** The point in the middle of the frame, as shares of the board's width and height. */
  #middle = [0.5, 0.5];
  #cursor = null;

  toggle(square, { layout }) {
    const width = layout[0].length;
    this.isOn = !this.isOn;
    this.#middle = [
      ((square % width) + 1.3) / (width + 1),
      (Math.floor(square / width) + 1.3) / (layout.length + 1),
    ];
  }

  /** The frame follows the draft's cursor when that moves. */
  frame(board, cursor) {
    const hasMoved = cursor !== this.#cursor;
    this.#cursor = cursor;
    const frame = html("div", { class: classes("lens", this.isOn && "zoomed") }, board);
    if (!this.isOn) return frame;
    // It can scroll only once it is on the page.
    queueMicrotask(() => {
      const [across, down] = this.#middle;
      frame.scrollTo(
        across * frame.scrollWidth - frame.clientWidth / 2,
        down * frame.scrollHeight - frame.clientHeight / 2,
      );
      if (hasMoved)
        frame.querySelector(".cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    frame.addEventListener("scroll", () => {
      if (!frame.isConnected) return;
      this.#middle = [
        (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth,
        (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight,
      ];
    });
    return frame;
  }
}
