// Each side's score, and each seat's clock and holder.

import { face, timeLeft } from "./clocks.js";
import { byId, classes, html, playerName, sideMark, signed } from "./drawing/elements.js";
import { redraw, say } from "./screen.js";

const BOTS = { BOT_LEVEL_QUICK: "quick bot", BOT_LEVEL_STRONG: "strong bot" };
const LOW_MS = 10_000;
const narrow = matchMedia("(max-width: 56rem)");

/** The scores and the turn are those in view. `now` has the clocks and the bots, which never lag. */
export function drawScoreboard(table, shown, now) {
  const seatLine = (seat) => {
    const bot = table.botAt(seat);
    const isAway = !bot && now.botSeats?.includes(seat);
    const isOut = shown.view?.plugin?.withdrawn?.includes(seat);
    const holder = isOut ? "out" : bot ? (BOTS[bot.level] ?? "bot") : isAway && "away";
    return html(
      "p",
      { class: classes("holder", shown.turn === seat && "to-move"), "data-seat": seat },
      playerName(seat),
      holder && html("small", { class: bot ? "bot" : "away" }, holder),
      shown.turn === seat && html("span", { class: "unseen" }, "to move"),
      now.clocks && !holder && html("span", { class: "clock", role: "timer" }),
    );
  };
  const sideBox = (score, side) =>
    html(
      "li",
      {},
      sideMark(side),
      html(
        "div",
        {},
        table.sides.flatMap((its, seat) => (its === side ? [seatLine(seat)] : [])),
      ),
      html(
        "p",
        { class: "total" },
        signed(score, ""),
        html("span", { class: "unseen" }, " points"),
      ),
    );
  redraw(byId("scoreboard"), shown.scores.map(sideBox));
  tickClocks(table, now);
}

export function tickClocks(table, now) {
  for (const clock of byId("scoreboard").querySelectorAll(".clock")) {
    const seat = Number(clock.parentElement.dataset.seat);
    const { freeMs, bankMs, isRunning } = timeLeft(now, seat);
    const isLow = isRunning && freeMs + bankMs < LOW_MS;
    const parts = freeMs && bankMs && !narrow.matches ? [freeMs, bankMs] : [freeMs + bankMs];
    say(clock, parts.map(face).join(" + "));
    clock.className = classes("clock", isRunning && "running", isLow && "low");
    if (seat === table.seat) say(byId("hurry"), isLow && "You have less than ten seconds.");
  }
}
