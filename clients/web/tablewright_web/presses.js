// No control acts on a press that was meant for what stood there before.
//
// A finger is on its way some time before it lands, and a double tap lands twice. So a press counts
// only if its control has stood in its place for a moment. A control that is redrawn as it was has
// stood there all along, so quick presses on a rack or on "Next" all count.

/** The slowest double tap. */
const SETTLE_MS = 500;
const CONTROLS = "button, a[href], summary, [role=button], [role=gridcell]";
const PUT_AWAY = "[hidden], dialog:not([open]), details:not([open]) > :not(summary)";

/** `{control, since, box}` by identity, for each control that can be pressed. */
let standing = new Map();
/** `{at, isEcho}` for the finger or the key that is down. */
let press = null;
/** `{at, identity, point}` for the last press that counted. A key's has no point. */
let last = null;
let isMeasureDue = false;
let hasViewMoved = false;

/** What a control is to a person. In a label, what follows a comma is only its state. */
function identityOf(control) {
  const { key } = control.dataset;
  const label = control.getAttribute("aria-label")?.split(",")[0];
  return key ? `${key}\n${label}` : `${control.id}\n${label ?? control.textContent}`;
}

function takeStock() {
  const dialog =
    document.activeElement?.closest("dialog[open]") ?? document.querySelector("dialog[open]");
  const [before, now] = [standing, performance.now()];
  standing = new Map();
  for (const control of (dialog ?? document).querySelectorAll(CONTROLS)) {
    if (control.closest(PUT_AWAY)) continue;
    const identity = identityOf(control);
    standing.set(identity, { since: now, ...before.get(identity), control });
  }
  measureSoon();
}

function measureSoon() {
  if (!isMeasureDue) window.requestAnimationFrame(measure);
  isMeasureDue = true;
}

/** A control that the layout has moved by half its size now stands where something else did. */
function measure() {
  for (const place of standing.values()) {
    const [old, box] = [place.box, place.control.getBoundingClientRect()];
    const shift = (edge, size) => Math.abs(box[edge] - old[edge] + (box[size] - old[size]) / 2);
    const hasMoved = (edge, size) => shift(edge, size) > box[size] / 2;
    if (old && !hasViewMoved && (hasMoved("x", "width") || hasMoved("y", "height")))
      place.since = performance.now();
    place.box = box;
  }
  isMeasureDue = hasViewMoved = false;
}

/** Makes the controls in `area` new, though they may look the same: they are for another turn. */
export function renewControls(area) {
  for (const [identity, { control }] of standing)
    if (area.contains(control)) standing.delete(identity);
}

/** Whether this is the last press over again, on another control: the page or the focus has moved. */
function isEcho(control, at, isKey) {
  if (!last || at - last.at > SETTLE_MS || identityOf(control) === last.identity) return false;
  if (!last.point) return isKey;
  return control.contains(document.elementFromPoint(...last.point));
}

function counts(control, { at, isEcho }) {
  const since = standing.get(identityOf(control))?.since ?? Infinity;
  return !isEcho && at - since > SETTLE_MS;
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function begin(control, isKey) {
  const at = performance.now();
  press = { at, isEcho: Boolean(control) && isEcho(control, at, isKey) };
}

function onKey(event) {
  const control = event.target.closest(CONTROLS);
  if (event.key !== "Enter" && event.key !== " ") {
    last = null;
    return;
  }
  // A key that is held is still the press that it began as.
  if (!event.repeat || !press) begin(control, true);
  if (!control) return;
  const hasStrayed = event.repeat && identityOf(control) !== last?.identity;
  if (hasStrayed || !counts(control, press)) drop(event);
  else last = { at: press.at, identity: identityOf(control) };
}

function onClick(event) {
  if (!event.isTrusted) return;
  const control = event.target.closest(CONTROLS);
  // A screen reader clicks with no finger and no key.
  const isBare = !press;
  if (isBare) begin(control, false);
  if (control && !counts(control, press)) drop(event);
  else if (event.detail)
    last = { at: press.at, identity: control && identityOf(control), point: [event.x, event.y] };
  if (event.detail || isBare) press = null;
}

export function guardPresses() {
  const on = (type, listener) => document.addEventListener(type, listener, { capture: true });
  const onViewMoved = () => {
    hasViewMoved = true;
    measureSoon();
  };
  on("pointerdown", ({ target }) => begin(target.closest(CONTROLS), false));
  on("keydown", onKey);
  on("click", onClick);
  // The space bar clicks as it comes up.
  for (const type of ["pointercancel", "keyup"])
    on(type, () => {
      const ended = press;
      setTimeout(() => press === ended && (press = null));
    });
  on("scroll", onViewMoved);
  addEventListener("resize", onViewMoved);
  const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "open"] };
  new window.MutationObserver(takeStock).observe(document.body, changes);
  takeStock();
}
