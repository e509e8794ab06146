// A game of a round. Until all of the round's games have ended, each keeps its secrets.

import { collect } from "./api.js";
import { persist } from "./connection.js";
import { byId } from "./drawing/elements.js";
import { say } from "./screen.js";

/** For the result. Only an onlooker's update shows whether the round is over: it then has a view. */
export function showWait({ setup, seat, link, latest }) {
  const isOnlooker = seat === undefined && (setup.playersSign || !link.hostToken);
  byId("round-wait").hidden = !setup.round || (isOnlooker && Boolean(latest.view));
}

/** Does `work`, which needs the game's secrets, or else says that the round still runs. */
export async function afterRound(table, work) {
  if (!byId("round-wait").hidden) {
    say(byId("still-playing"));
    try {
      await persist(() => collect("GetRecord", table.access));
    } catch (error) {
      if (error.reason !== "GAME_RUNNING") throw error;
      return say(byId("still-playing"), "Other tables are still playing. Try again later.");
    }
    byId("round-wait").hidden = true;
  }
  await work();
}
