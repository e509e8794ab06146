// Who has sat down, and with which key. It is the waiting room until the deal, and then a side panel.

import { byId, classes, html, playerName, sideMark } from "../drawing/elements.js";
import { attempt, redraw, say } from "../screen.js";
import { handOver } from "../stand-ins.js";
import { followRoster } from "./joining.js";
import { setUpMoving } from "./moving.js";
import { followInvitations } from "./new-invitations.js";
import { fingerprint } from "./player-key.js";

/** By public key. Each is worked out here, so that the server cannot show one key as another. */
const fingerprints = new Map();
/** By seat, how often the host has made a new invitation. */
let invitations = {};

export function setUpSeats(table) {
  byId("event").hidden = !table.setup.event;
  byId("event-name").textContent = table.setup.event;
  if (table.signer) {
    setUpMoving(table);
    followRoster(table);
  }
  followInvitations(table, (counts) => {
    invitations = counts;
    table.draw();
  });
  table.addEventListener("draw", () => draw(table));
}

/** For the bar above the table, if this viewer can take a seat now. */
export function offerOfSeat(table) {
  const { signer, latest, setup, obstacle } = table;
  if (!signer || obstacle || latest.outcome) return null;
  const { roster } = latest;
  const sit = () => signer.sit().then(() => location.reload());
  if (signer.sitsIn(roster) && !roster.closed && !signer.isInRound && !signer.holdsCutIn(roster))
    return ["You sat down on another device", "Sit here instead", sit];
  const named = setup.playerKeys?.[signer.seat];
  if (roster.places[signer.seat].publicKey || (named && named !== signer.key?.publicKey))
    return null;
  return [["This seat is for ", playerName(signer.seat)], "Take my seat", sit];
}

/** What the first deal waits for. */
export function waitingForDeal(table) {
  const { places, closed } = table.latest.roster;
  const isAwaited = (seat) =>
    closed
      ? places[seat].cutHash && !places[seat].hasCut
      : !places[seat].publicKey && !table.isHeldByBot(seat);
  const awaited = [...places.keys()].filter(isAwaited);
  const who = awaited.length === 1 ? playerName(awaited[0]) : `${awaited.length} players`;
  return ["Waiting for ", who, closed ? " to cut" : " to sit down"];
}

function draw(table) {
  const { latest, signer } = table;
  const [panel, list] = [byId("seats"), byId("roster")];
  const isWaiting = !table.scene.update.roster.dealt;
  byId("game").classList.toggle("waiting", isWaiting);
  const next = byId(isWaiting ? "table" : "options");
  if (panel.nextElementSibling !== next) next.before(panel);
  panel.hidden = false;

  // A button that is redrawn while it is pressed loses the press.
  const rows = table.setup.players.map((_, seat) => row(table, latest.roster.places[seat], seat));
  if (rows.map((each) => each.textContent).join("") !== list.textContent) redraw(list, rows);
  const { cutHash, hasCut } = latest.roster.places[table.seat] ?? {};
  const isNeeded = table.setup.round ? table.isSeated : cutHash && !hasCut;
  byId("stay").hidden = !isWaiting || !isNeeded || Boolean(latest.outcome);
  byId("move-seat").hidden = !table.isSeated || !latest.roster.dealt || Boolean(latest.outcome);

  const [words, takesFile] = (signer && !latest.outcome && trouble(table)) || [];
  say(byId("seat-trouble"), words);
  byId("seat-notice").hidden = !words;
  byId("use-key-file").hidden = !takesFile;
}

function row(table, place, seat) {
  const { publicKey } = place;
  const isEmpty = !publicKey && !table.isHeldByBot(seat);
  const mayHandOver = isEmpty && table.link.hostToken && !table.latest.outcome;
  const button = html("button", { type: "button", "data-key": `bot${seat}` }, "Let the bot play");
  button.ariaLabel = `Let the bot play in the seat of ${table.setup.players[seat]}`;
  button.onclick = attempt(() => handOver(table, seat));
  const count = invitations[seat];
  return html(
    "li",
    { class: classes(publicKey && (place.hasCut || !table.latest.roster.closed) && "ready") },
    sideMark(table.sides[seat]),
    html(
      "div",
      {},
      html("p", {}, playerName(seat), seat === table.seat && html("small", {}, "you")),
      html("small", { class: "standing" }, standing(table, place, seat)),
      count > 0 && html("small", { class: "invited" }, `Invited anew ${times(count)}`),
    ),
    publicKey && html("code", { title: "The key's fingerprint" }, fingerprintOf(table, publicKey)),
    mayHandOver && seat !== table.signer?.seat && button,
  );
}

const times = (count) => ["once", "twice"][count - 1] ?? `${count} times`;

function standing(table, { publicKey, cutHash, hasCut }, seat) {
  const { closed, dealt } = table.latest.roster;
  if (table.isBot(seat)) return "Bot";
  if (!publicKey) return table.isHeldByBot(seat) ? "Empty, so the bot plays" : "Has not sat down";
  if (!closed || table.setup.round) return "Has sat down";
  if (!cutHash) return "Came late, and did not cut";
  return hasCut || dealt ? "Has cut" : "Must open this page to cut";
}

function fingerprintOf(table, publicKey) {
  if (!fingerprints.has(publicKey) && crypto.subtle) {
    fingerprints.set(publicKey, "");
    fingerprint(publicKey).then((digits) => {
      fingerprints.set(publicKey, digits);
      table.draw();
    });
  }
  return fingerprints.get(publicKey);
}

/** What keeps the holder of an invitation from playing, and whether a key file would mend it. */
function trouble(table) {
  const { signer, setup, obstacle, latest } = table;
  const { roster } = latest;
  const { publicKey, cutHash, hasCut } = roster.places[signer.seat];
  if (obstacle) return [`You can watch, but cannot sit down here. ${obstacle}`];
  if (signer.sitsIn(roster)) {
    if (roster.closed && cutHash && !hasCut && !roster.dealt && !signer.holdsCutIn(roster))
      return ["Your cut is on the device where you sat down. Open the table there, to deal."];
    const risk = "This browser cannot save your key. If you close this tab, you lose the seat.";
    return !signer.kept.isSaved && [`${risk} Save the key under Options.`];
  }
  if (publicKey) {
    const advice =
      "This seat is taken, so you are watching. If that was you, press Move my seat on that " +
      "device after the deal. If not, tell the host and the other players.";
    return [advice, true];
  }
  return !offerOfSeat(table) && setup.playerKeys && ["This seat is kept for one key.", true];
}
