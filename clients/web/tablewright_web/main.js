// The page starts here: with the table that its link names, or else with the start form.

import { showDeadEnd } from "./dead-end.js";
import { addShapes } from "./drawing/cards.js";
import { byId } from "./drawing/elements.js";
import { readLink } from "./links.js";
import { showProblem } from "./screen.js";
import { showStart } from "./start.js";
import { showTable } from "./table-screen.js";

// A page shows one game for its whole life, so no module has anything to undo.
addEventListener("hashchange", () => location.reload());
byId("problem").onclick = () => showProblem(null);
addShapes();

const link = readLink();
(link ? showTable(link) : showStart()).catch((error) => {
  showDeadEnd(error, link);
  if (!error.reason) throw error;
});
