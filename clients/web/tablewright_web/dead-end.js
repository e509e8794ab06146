// The screen for a link that leads to no game, or no longer does.

import { saveReceipt } from "./downloads.js";
import { byId } from "./drawing/elements.js";
import { keptReceipts } from "./receipts.js";
import { attempt, showScreen } from "./screen.js";

export function showDeadEnd(error, link) {
  const hasReceipt = Boolean(link) && keptReceipts(link.gameId).length > 0;
  const [title, advice] = explain(error);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.title = byId("dead-end-title").textContent = title;
  byId("dead-end-advice").textContent = advice;
  byId("last-receipt").hidden = !hasReceipt;
  byId("last-receipt").onclick = attempt(() => saveReceipt(link.gameId));
  showScreen("dead-end");
  byId("dead-end-title").focus();
}

function explain({ reason, message }) {
  // A wrong token and a replaced one have the same reason. Only the sentence tells them apart.
  if (reason === "BAD_TOKEN" && message.includes("replaced")) {
    return ["This link has been replaced", "Ask the host for the new one."];
  }
  if (["BAD_TOKEN", "BAD_API_KEY", "UNKNOWN_GAME", "MALFORMED_REQUEST"].includes(reason)) {
    return [
      "This link does not work",
      "Check that all of it was copied, or ask the host for another.",
    ];
  }
  if (reason === "LOG_LOST_ENTRIES") {
    return ["The server has lost part of this game", "Save your receipt, and tell the host."];
  }
  return ["The table cannot be shown", message];
}
