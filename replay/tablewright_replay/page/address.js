// The address, which names a frame and a viewer: `#move=29&part=2&seat=1`.
//
// A jump makes an entry in the history. So does a run of steps, however long it is.

// Browsers stop a page that changes its address too often. The strictest allows 100 in 30 seconds.
const WRITES_AT_ONCE = 20;
const WRITE_INTERVAL_MS = 400;

let isStepping = false;
let owesEntry = false;
let paidUntil = 0;
let nextWrite = null;

function seatWord({ seat }) {
  return seat === null ? "spectator" : String(seat);
}

function linkTo(frame, viewer) {
  const move = game.moves[frame];
  const fields = new URLSearchParams({ move });
  if (frame > frameOf(move)) fields.set("part", frame - frameOf(move) + 1);
  if (viewer !== game.viewers[0]) fields.set("seat", seatWord(viewer));
  return `${location.href.split("#")[0]}#${fields}`;
}

/** Whatever the address leaves out, or gets wrong, is as the page was written: with no `start`, on its finding. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (name) => (/^\d+$/.test(fields.get(name)) ? Number(fields.get(name)) : null);
  const move = number("move") ?? game.start;
  const first = move === null ? lastFrame : frameOf(move);
  const later = first + (number("part") ?? 1) - 1;
  return {
    frame: game.moves[later] === game.moves[first] ? later : first,
    // The view of all hands has no seat either, but it comes first.
    viewer: game.viewers.findLast((each) => seatWord(each) === fields.get("seat")) ?? game.viewers[0],
  };
}

function writeAddress(link, isStep) {
  owesEntry ||= !(isStep && isStepping);
  isStepping = isStep;
  clearTimeout(nextWrite);
  const write = () => {
    paidUntil = Math.max(paidUntil, performance.now()) + WRITE_INTERVAL_MS;
    if (owesEntry) history.pushState(null, "", link);
    else history.replaceState(null, "", link);
    owesEntry = false;
  };
  const wait = paidUntil - performance.now() - WRITES_AT_ONCE * WRITE_INTERVAL_MS;
  if (wait > 0) nextWrite = setTimeout(write, wait);
  else write();
}

/** Calls `arrive` now, and whenever the user changes the address or goes back or forward. */
function followAddress(arrive) {
  const follow = () => {
    clearTimeout(nextWrite);
    isStepping = owesEntry = false;
    arrive(readAddress());
  };
  window.addEventListener("popstate", follow);
  follow();
}

/** A browser may refuse the clipboard. The link is then left selected, to be copied by hand. */
async function copyLink(link) {
  const field = byId("link");
  field.value = link;
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    field.hidden = false;
    field.select();
    isCopied = document.execCommand("copy");
  }
  if (isCopied) clearCopyNotice();
  byId("copied").textContent = isCopied ? "Link copied" : "Copy this link:";
}

function clearCopyNotice() {
  if (document.activeElement === byId("link")) byId("copy").focus({ preventScroll: true });
  byId("link").hidden = true;
  byId("copied").textContent = "";
}
