// Each seat's time, counted down from an update by the server's clock.

import { serverTime } from "./server-time.js";

/** `{freeMs, bankMs, isRunning}` for a seat. Free time is spent before the reserve. */
export function timeLeft(update, seat) {
  const freeMs = Number(update.clocks[seat].freeMs ?? 0);
  const bankMs = Number(update.clocks[seat].bankMs ?? 0);
  const isRunning = update.turn === seat && Boolean(update.deadlineMs);
  if (!isRunning) return { freeMs, bankMs, isRunning };
  const leftMs = Math.max(0, update.deadlineMs - serverTime());
  return { freeMs: Math.max(0, leftMs - bankMs), bankMs: Math.min(bankMs, leftMs), isRunning };
}

/** As on a clock's face: "0:07", "12:30" or "1:05:00". */
export function face(ms) {
  const seconds = Math.ceil(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** As in a sentence: "30 s" or "2.5 min". */
function duration(ms) {
  const [size, unit] =
    ms >= 3_600_000 ? [3_600_000, "h"] : ms >= 60_000 ? [60_000, "min"] : [1000, "s"];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}

export function clockRules({ moveMs, bankMs, incrementMs, onTimeout }) {
  const times = [
    moveMs && `${duration(moveMs)} a turn`,
    bankMs && `a reserve of ${duration(bankMs)}`,
    incrementMs && `${duration(incrementMs)} added to the reserve each turn`,
  ];
  const result = onTimeout === "ON_TIMEOUT_FORFEIT" ? "you lose" : "the bot moves for you";
  return `${times.filter(Boolean).join(", ")}. If time runs out, ${result}.`;
}
