// The page starts here: with the table that its link names, or else with the start screen.

import { showDeadEnd } from "./dead-end.js";
import { addShapes } from "./drawing/cards.js";
import { byId } from "./drawing/elements.js";
import { openLink } from "./hosting.js";
import { addressOf, readLink, writeLink } from "./links.js";
import { successorOf } from "./replacing.js";
import { showProblem } from "./screen.js";
import { showStart } from "./start.js";
import { showTable } from "./table-screen.js";

// A page shows one game for its whole life, so no module has anything to undo.
addEventListener("hashchange", () => location.reload());
byId("problem").onclick = () => showProblem(null);
addShapes();

const address = readLink();
if (address?.key) history.replaceState(history.state, "", writeLink({ ...address, key: null }));
(address ? join() : showStart()).catch(async (error) => {
  await showDeadEnd(error, address);
  if (!error.reason) throw error;
});

/** If it was this browser that replaced the link, the page goes on with the new one. */
async function join() {
  const link = await openLink(address);
  try {
    await showTable(link, address.key);
  } catch (error) {
    const token = error.reason === "BAD_TOKEN" && (await successorOf(link.gameId, link.token));
    if (!token) throw error;
    history.replaceState(history.state, "", addressOf({ gameId: link.gameId, token }));
    location.reload();
  }
}
