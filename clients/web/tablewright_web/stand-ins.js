// The bot standing in for a person: stepping away, handing a guest's seat over, and timing out.
//
// Once the bot holds every seat, the game is played out in a moment. So each way there has a warning.

import { confirmed, hideNotice, showNotice } from "./dialogs.js";
import { byId, html, playerName } from "./drawing/elements.js";
import { attempt, redraw } from "./screen.js";

/** The seats whose next time-out is their second in a row, which gives the seat to the bot. */
const timedOut = new Set();
/** The last person's seat, once the page has warned of its next time-out. */
let warnedOf;

export function setUpStandIns(table) {
  byId("leave").onclick = attempt(() => (table.isAway ? table.apply("return") : leave(table)));
  let notedPosition;
  table.addEventListener("scene", () => {
    const { position, sender, actingSeat, tableAction } = table.scene.update;
    if (position === notedPosition || tableAction || sender === "SENDER_BOT") return;
    notedPosition = position;
    if (!timedOut.delete(actingSeat) && sender === "SENDER_CLOCK") timedOut.add(actingSeat);
  });
}

export function drawStandIns(table) {
  byId("leave").textContent = table.isAway ? "Come back" : "Let the bot play for me";
  drawGuests(table);
  warnOfLastTimeOut(table);
}

/** The seat of the one person who is still playing, if there is just one. */
function lastPerson(table) {
  const isPlaying = (seat) => !table.isHeldByBot(seat) && !table.hasWithdrawn(seat);
  const people = [...table.setup.players.keys()].filter(isPlaying);
  return people.length === 1 ? people[0] : null;
}

function botsWillFinish({ latest }) {
  const when = latest.paused ? "as soon as play goes on" : "at once";
  return `No other person is playing, so the bots will finish the game ${when}.`;
}

async function leave(table) {
  const isLast = lastPerson(table) === table.seat;
  if (isLast && !(await confirmed("Leave it to the bots?", botsWillFinish(table), "Leave"))) return;
  await table.apply("leave");
}

function drawGuests(table) {
  const { link, latest, setup } = table;
  const isGuest = (seat) => seat !== table.seat && !table.isBot(seat) && !table.hasWithdrawn(seat);
  const guests = link.hostToken && !latest.outcome ? [...setup.players.keys()].filter(isGuest) : [];
  // Only a seat's own key leaves it or returns to it.
  const hasNoKey = (seat) => !latest.roster?.places[seat].publicKey;
  const buttons = guests.filter(hasNoKey).map((seat) => {
    const isAway = table.isHeldByBot(seat);
    const words = isAway
      ? ["Give ", playerName(seat), " the seat back"]
      : ["Let the bot play for ", playerName(seat)];
    const key = `${isAway ? "return" : "leave"}${seat}`;
    const button = html("button", { type: "button", "data-key": key }, words);
    button.onclick = attempt(() =>
      isAway ? actFor(table, seat, "return") : handOver(table, seat),
    );
    return button;
  });
  byId("absent-guests").hidden = guests.length === 0;
  // A button that is redrawn while it is pressed loses the press.
  const words = buttons.map((button) => button.textContent).join("");
  if (words !== byId("guests").textContent) redraw(byId("guests"), buttons);
}

export async function handOver(table, seat) {
  const question = ["Let the bot play for ", playerName(seat), "?"];
  const result =
    lastPerson(table) === seat
      ? botsWillFinish(table)
      : `Their link still works, and they can ${table.setup.playersSign ? "sit down later" : "take the seat back"}.`;
  if (await confirmed(question, result, "Hand over")) await actFor(table, seat, "leave");
}

const actFor = (table, seat, text) => table.apply(text, { token: table.link.hostToken, seat });

function warnOfLastTimeOut(table) {
  const last = lastPerson(table);
  const isOwn = last === table.seat;
  const isDue = timedOut.has(last) && !table.latest.outcome && (isOwn || table.link.hostToken);
  if (!isDue) hideNotice("last-time-out");
  else if (warnedOf !== last) {
    const who = isOwn ? "You" : playerName(last);
    const risk = " ran out of time. Once more in a row, and the bots will finish the game.";
    showNotice("last-time-out", [who, risk]);
  }
  warnedOf = isDue ? last : undefined;
}
