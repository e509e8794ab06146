// Getting through to the server: repeating calls, and saying when the page is cut off.

import { call } from "./api.js";
import { byId } from "./drawing/elements.js";

const cutOff = new Set();

/** Notes whether some task is getting through. The banner shows while any is not. */
export function setReached(task, isReached) {
  if (isReached) cutOff.delete(task);
  else cutOff.add(task);
  byId("cut-off").hidden = cutOff.size === 0;
}

/** Waits longer after each failure, up to 4 seconds. Chance keeps a crowd from returning at once. */
export function backoffMs(failures) {
  return Math.min(250 * 2 ** failures, 4000) * (0.5 + Math.random() / 2);
}

/** Repeats an attempt until the server answers it. Every call of this page is safe to repeat. */
export async function persist(attempt) {
  try {
    for (let failures = 0; ; failures++) {
      try {
        return await attempt();
      } catch (error) {
        if (!error.isPassing) throw error;
        if (failures > 0) setReached(attempt, false);
        await new Promise((resolve) => setTimeout(resolve, backoffMs(failures)));
      }
    }
  } finally {
    setReached(attempt, true);
  }
}

/** Makes a call, however many attempts that takes. */
export function ask(name, request, apiKey) {
  return persist(() => call(name, request, apiKey));
}
