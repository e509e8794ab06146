// Telling every seat when the host makes a new invitation, which is the host's one way to a hand.

import { showNotice } from "../dialogs.js";
import { byId, playerName } from "../drawing/elements.js";
import { countReplacements, replacedHolder } from "../replacing.js";
import { showProblem } from "../screen.js";
import { inBrowser } from "../storage.js";

/** Calls `onCounted` with the number of new invitations by seat, from the start of the game. */
export function followInvitations(table, onCounted) {
  // The story may start too late to tell of them all.
  let isDue = table.storyStart > 0;
  table.addEventListener("scene", () => (isDue ||= replacedHolder(table.scene.update) !== null));
  table.addEventListener("draw", async () => {
    if (!isDue) return;
    isDue = false;
    try {
      const counts = await countReplacements(table);
      onCounted(counts);
      // For a guest who has yet to sit, a notice would cover the button that takes the seat.
      if (table.isSeated) for (const seat of table.setup.players.keys()) tell(table, seat, counts);
    } catch (error) {
      // The page's own token has been replaced, which ends its watch too.
      if (error.reason !== "BAD_TOKEN") showProblem(error);
    }
  });
}

/** The notice comes back at each reload until it has been read. */
function tell({ link, signer }, seat, counts) {
  const key = `told.${link.gameId}.${signer.seat}.${seat}`;
  if ((counts[seat] ?? 0) <= (inBrowser.get(key) ?? 0)) return;
  const onRead = () => inBrowser.set(key, counts[seat]);
  // A host who is looking at the links sees it there.
  if (byId("invitations").open) return onRead();
  const whose = seat === signer.seat ? "your" : [playerName(seat), "'s"];
  const risk = " seat. Whoever sits down with it, even the host, sees that seat's cards.";
  showNotice(`invited${seat}`, ["The host has made a new invitation to ", whose, risk], onRead);
}
