// Opening a seat's invitation, and cutting once everyone has sat down.
//
// The address keeps the invitation, which shows no card. The seat's real token is never stored:
// each time that the page opens, the seat's key claims it.

import { ask, persist } from "../connection.js";
import { showNotice } from "../dialogs.js";
import { byId } from "../drawing/elements.js";
import { showProblem } from "../screen.js";
import { inBrowser } from "../storage.js";
import { takeOverSeat } from "./moving.js";
import { obstacleToSigning } from "./player-key.js";
import { Signer, UNFAIR_SHUFFLE } from "./signer.js";

/** Resolves to what a `Table` is made from. It takes no seat. */
export async function openInvitation(link, offeredKey) {
  const signer = new Signer(link);
  await signer.kept.read();
  if (offeredKey) await takeOverSeat(signer, offeredKey).catch(showProblem);

  const token = (await signer.claim()) ?? link.token;
  const game = await ask("GetGame", { gameId: link.gameId, token });
  signer.event = game.setup.event;
  signer.isInRound = Boolean(game.setup.round);
  return { game, token, signer, obstacle: await obstacleToSigning() };
}

/** Checks each new position against what the seat has promised, and cuts when that is due. */
export function followRoster(table) {
  const { signer, setup } = table;
  let queue = Promise.resolve();
  let checked = null;

  async function step() {
    const { latest, access, seat } = table;
    const owesCut = await signer.owesCut(latest, setup);
    // Another tab has sat down.
    if (seat === undefined && signer.sitsIn(latest.roster)) {
      if (await signer.claim()) location.reload();
      return;
    }
    if (!signer.isInRound) warnIfLeftOut(table);
    else if (seat !== undefined) await signer.checkRoster(latest, setup, access);
    // The last cut starts the clock, so a player cuts only while looking at the table.
    if (owesCut && !(setup.clock && document.hidden)) await signer.cut(latest, access.token);
  }

  function check() {
    checked = table.latest;
    queue = queue
      .then(() => persist(step))
      .catch((error) => (error.reason === UNFAIR_SHUFFLE ? table.stop(error) : showProblem(error)));
  }

  table.addEventListener("draw", () => {
    const { latest } = table;
    const isSameDeal =
      checked?.roster.dealt && latest.roster.dealt && checked.commitment === latest.commitment;
    if (latest !== checked && !(isSameDeal && table.isSeated)) check();
  });
  document.addEventListener("visibilitychange", () => checked && !checked.roster.dealt && check());
}

/** An operator can give a seat to the bot while its player's sitting is on its way. */
function warnIfLeftOut({ signer, latest: { roster, outcome } }) {
  const hasPart = roster.places[signer.seat]?.cutHash || signer.kept.value?.reveal;
  const key = `left-out.${signer.invitation.gameId}.${signer.seat}`;
  if (hasPart || outcome || !signer.sitsIn(roster) || inBrowser.get(key)) return;
  const warning =
    "You have no part in the shuffle: the server says that you sat down too late for it. " +
    "If you were not late, do not play.";
  if (!byId("left-out")) showNotice("left-out", warning, () => inBrowser.set(key, true));
}
