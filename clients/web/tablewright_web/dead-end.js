// The screen for a link that leads to no game, or no longer does.

import { keptSeat, savePlayerKeys, savePublicKeys, saveReceipt } from "./downloads.js";
import { byId } from "./drawing/elements.js";
import { wasReplaced } from "./hosting.js";
import { keptTable } from "./kept-tables.js";
import { addressOf } from "./links.js";
import { keptReceipts } from "./receipts.js";
import { attempt, showScreen } from "./screen.js";
import { UNFAIR_SHUFFLE } from "./signing/signer.js";

export async function showDeadEnd(error, link) {
  const hasKey = Boolean(link && (await keptSeat(link)));
  const hasReceipt = hasKey || (Boolean(link) && keptReceipts(link.gameId).length > 0);
  const [title, advice] = explain(error, link, hasKey);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  for (const notice of document.querySelectorAll(".notice")) notice.remove();
  document.title = byId("dead-end-title").textContent = title;
  byId("dead-end-advice").textContent = advice;
  byId("last-receipt").hidden = !hasReceipt;
  byId("last-receipt").onclick = attempt(() => saveReceipt(link));
  byId("last-key").hidden = byId("last-keys").hidden = !hasKey;
  byId("last-key").onclick = attempt(() => savePlayerKeys(link));
  byId("last-keys").onclick = attempt(() => savePublicKeys(link.gameId));
  const mayHost = wasReplaced(error) && link.token && keptTable(link.gameId).hostToken;
  byId("as-host").hidden = !mayHost;
  if (mayHost) byId("as-host").href = addressOf({ gameId: link.gameId });
  showScreen("dead-end");
  byId("dead-end-title").focus();
}

function explain(error, link, hasKey) {
  const { reason, message } = error;
  if (reason === UNFAIR_SHUFFLE) {
    return [
      "This table cannot be trusted",
      `${message} This page has stopped. Save the evidence below, and tell the other players. ` +
        "Once the host has aborted the game, this link opens its record.",
    ];
  }
  if (wasReplaced(error) && hasKey) {
    return [
      "The host has taken your seat away",
      "The host has made a new invitation to it. Whoever sits down with that sees your cards and " +
        "plays on, and every player has been told. If you did not ask for this, save the files " +
        "below. When the game is over, this link opens its record.",
    ];
  }
  if (wasReplaced(error)) {
    if (link.token) return ["This link has been replaced", "Ask the host for the new one."];
    return [
      "The host link has been replaced",
      "That was done on another device. To host from here again, open the new host link from there.",
    ];
  }
  if (reason === "FOREIGN_ORIGIN") {
    return [
      "The server does not know this address",
      "A proxy in front of it changes the Host header. Whoever runs it must pass that header on " +
        `with its port, or start the server with --allow-origin ${location.origin}`,
    ];
  }
  if (reason === "BAD_TOKEN" && link && !link.token && !link.hostToken) {
    return [
      "This link does not work",
      "Check that all of it was copied. The host's own address opens only in the host's browser: " +
        "links for others are under Links.",
    ];
  }
  if (["BAD_TOKEN", "BAD_API_KEY", "UNKNOWN_GAME", "MALFORMED_REQUEST"].includes(reason)) {
    return [
      "This link does not work",
      "Check that all of it was copied, or ask the host for another.",
    ];
  }
  if (reason === "GAME_ARCHIVED") {
    return [
      "This game has been archived",
      "It is over. For its record, ask whoever runs the server.",
    ];
  }
  if (reason === "LOG_LOST_ENTRIES") {
    return ["The server has lost part of this game", "Save your receipt, and tell the host."];
  }
  return ["The table cannot be shown", message];
}
