// What a player and the host can do besides moving.

import { confirmed } from "./dialogs.js";
import { savePlayerKeys, savePublicKeys, saveReceipt } from "./downloads.js";
import { byId, html, playerName } from "./drawing/elements.js";
import { followHostToken } from "./hosting.js";
import { setUpInvitations } from "./invitations.js";
import { keepVisit } from "./kept-tables.js";
import { attempt } from "./screen.js";
import { drawStandIns, setUpStandIns } from "./stand-ins.js";
import { inBrowser } from "./storage.js";

export function setUpOptions(table) {
  const { setup, link } = table;
  keepVisit(link, byId("title").textContent, setup.players);
  followHostToken(table);
  setUpInvitations(table);
  setUpStandIns(table);
  setUpGivingTime(table);
  byId("resign").onclick = attempt(() => resign(table));
  byId("pause").onclick = attempt(() =>
    table.apply(table.latest.paused ? "resume" : "pause", { token: link.hostToken }),
  );
  byId("abort").onclick = attempt(() => abort(table));
  byId("to-options").onclick = () => {
    byId("options").scrollIntoView({ block: "nearest" });
    byId("options-title").focus();
  };
  byId("receipt-so-far").onclick = attempt(() => saveReceipt(link));
  byId("key-so-far").onclick = attempt(() => savePlayerKeys(link));
  byId("keys-so-far").onclick = attempt(() => savePublicKeys(link.gameId));
  byId("got-it").onclick = () => {
    inBrowser.set(noticeKey(table), true);
    byId("first-notice").hidden = true;
  };

  const pace = byId("pace");
  pace.value = inBrowser.get("pace") ?? pace.value;
  table.pacer.moveMs = Number(pace.value);
  pace.onchange = () => inBrowser.set("pace", (table.pacer.moveMs = Number(pace.value)));
}

export function drawOptions(table) {
  const { latest, link, seat } = table;
  const isPlaying = !latest.outcome && seat !== undefined && !table.hasWithdrawn(seat);
  const mayBeWatched = isPlaying && !link.hostToken && !table.setup.playersSign;
  byId("first-notice").hidden = !mayBeWatched || inBrowser.get(noticeKey(table));
  byId("key-options").hidden = !table.signer?.key;
  byId("invite").hidden = !link.hostToken;
  byId("seat-options").hidden = !isPlaying || !table.isDealt;
  byId("host-options").hidden = latest.outcome || !link.hostToken;
  byId("pause").textContent = !latest.paused ? "Pause" : table.hasBegun ? "Resume" : "Start";
  byId("giving-time").hidden = byId("host-options").hidden || !table.setup.clock;
  for (const gift of byId("time-gifts").children)
    gift.hidden = table.hasWithdrawn(Number(gift.dataset.seat));
  drawStandIns(table);
}

function setUpGivingTime(table) {
  const gift = { table: { giveTime: { timeMs: 60_000 } } };
  for (const seat of table.setup.players.keys()) {
    if (table.isBot(seat)) continue;
    const button = html("button", { type: "button" }, "Give ", playerName(seat), " a minute");
    button.dataset.seat = seat;
    button.onclick = attempt(() => table.apply(gift, { token: table.link.hostToken, seat }));
    byId("time-gifts").append(button);
  }
}

const noticeKey = ({ link, seat }) => `noticed.${link.gameId}.${seat}`;

/** Only a game that can go on without a seat has `withdrawn` in its picture. It needs two sides. */
function costOfResigning(table) {
  const { sides, seat, scene } = table;
  const left = sides.filter((_, other) => other !== seat && !table.hasWithdrawn(other));
  if (scene.picture?.withdrawn && new Set(left).size > 1)
    return "You lose, and the others play on without you. You can stay and watch.";
  const hasPartner = sides.filter((side) => side === sides[seat]).length > 1;
  return `The game ends for everyone, and ${hasPartner ? "your side loses" : "you lose"}.`;
}

async function resign(table) {
  if (await confirmed("Resign the game?", costOfResigning(table), "Resign"))
    await table.end("resign");
}

async function abort(table) {
  const loss = "The game ends for everyone, and nobody wins.";
  if (await confirmed("Abort the game?", loss, "Abort"))
    await table.end("abort", table.link.hostToken);
}
