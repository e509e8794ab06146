// The end of a game: the result, its files, the replay and a rematch.

import { createTable } from "./create.js";
import {
  auditCommand,
  savePlayerKeys,
  savePublicKeys,
  saveReceipt,
  saveRecord,
} from "./downloads.js";
import { byId, html, sideName } from "./drawing/elements.js";
import { sentence, storyLine } from "./drawing/story.js";
import { showReplay } from "./replay.js";
import { afterRound, showWait } from "./round.js";
import { attempt, redraw } from "./screen.js";
import { isReason } from "./story.js";

const KEPT_IN_REMATCH =
  "ruleset players tableRules labels clock bots playersSign playerKeys hints".split(" ");

export function showEnding(table) {
  const { gameId, hostToken } = table.link;
  const rematch = Object.fromEntries(KEPT_IN_REMATCH.map((name) => [name, table.setup[name]]));
  const playerKeys = table.signer?.kept.value?.keys ?? [];

  redraw(byId("winners"), headline(table));
  const { closing } = table.scene;
  // In a round, an onlooker has no story.
  if (closing.length > 0) redraw(byId("ending"), sentence(closing.at(-1)[0]));
  showWait(table);
  byId("ending").before(
    html("div", { id: "last-reasons" }, closing.filter(isReason).map(storyLine)),
  );
  byId("audit-command").textContent = auditCommand(gameId, playerKeys);
  byId("save-key").hidden = byId("own-check").hidden = playerKeys.length === 0;
  byId("watch-replay").hidden = !table.isDealt;
  byId("play-again").hidden = !hostToken;
  byId("rematch").onclick = attempt(() => createTable(rematch, table.ownSeat));
  byId("watch-replay").onclick = attempt(() => afterRound(table, () => showReplay(table)));
  byId("save-record").onclick = attempt(() => afterRound(table, () => saveRecord(table.access)));
  byId("save-receipt").onclick = attempt(() => saveReceipt(table.link));
  byId("save-key").onclick = attempt(() => savePlayerKeys(table.link));
  byId("save-keys").onclick = attempt(() => savePublicKeys(gameId));

  byId("result").hidden = false;
  byId("winners").focus();
}

function headline({ latest, sides, seat }) {
  const { winners = [] } = latest.outcome;
  if (winners.length === 0) return "Nobody wins";
  const gone = latest.view?.plugin?.withdrawn ?? [];
  const named = winners.flatMap((side, index) => [index ? " and " : "", ...sideName(side, gone)]);
  if (winners.length > 1) return [named, " share the win"];
  const isTeam =
    sides.filter((side, each) => side === winners[0] && !gone.includes(each)).length > 1;
  if (winners[0] === sides[seat] && !gone.includes(seat))
    return isTeam ? "Your side wins" : "You win";
  return [named, isTeam ? " win" : " wins"];
}
