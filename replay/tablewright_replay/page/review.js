// The review, on a page that has one: marks on the timeline, a comment on each move, and the summary.

const reviewedAt = new Map();
if (game.review) {
  const byMove = new Map(game.review.moves.map((each) => [each.move, each]));
  game.moves.forEach((move, at) => {
    if (move !== game.moves[at - 1] && byMove.has(move)) reviewedAt.set(at, byMove.get(move));
  });
}
const faultFrames = framesWhere((at) => reviewedAt.get(at)?.mark);
const unluckyFrames = framesWhere((at) => reviewedAt.get(at)?.hindsight && !reviewedAt.get(at).mark);
const faultMarks = new Map();
let currentFrame = null;

const GRAVEST_FIRST = ["blunder", "mistake", "inaccuracy"];
const MARK_ROOM_REM = 1.5;

const nextFault = (from) => faultFrames.find((at) => at > from) ?? faultFrames[0] ?? from;
const previousFault = (from) => faultFrames.findLast((at) => at < from) ?? faultFrames.at(-1) ?? from;

function gradeMark(grade, mark) {
  return html("span", { class: `grade ${grade}`, role: "img", "aria-label": grade }, mark);
}

/** A comment tells of the mover's cards, so another seat's view leaves it out. */
function showComment(at, viewer) {
  if (!game.review) return;
  const { seat, grade, mark, judgement, situation, hindsight } = reviewedAt.get(at) ?? {};
  const isTold = viewer === game.viewers[0] || viewer.seat === seat;
  const elsewhere = mark && `Switch to <${seat}>'s view, or to all hands, for the better move.`;
  const [main, ...more] = isTold ? [judgement, situation, hindsight] : [elsewhere];
  const comment = html("p", { class: classes("comment", grade) }, mark && gradeMark(grade, mark), html("span", {}, sentence(main || "")));
  byId("judgement").replaceChildren(...(main ? [comment] : []));
  byId("sequel").prepend(...more.filter(Boolean).map((text) => html("span", { class: "grounds" }, sentence(text))));
  faultMarks.get(currentFrame)?.removeAttribute("aria-current");
  currentFrame = at;
  faultMarks.get(at)?.setAttribute("aria-current", "true");
  spaceMarks();
}

/** Every fault has a tick. Where their marks would overlap, the current one shows, or else the gravest. */
function spaceMarks() {
  const room = MARK_ROOM_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const framesApart = (room / byId("faults").clientWidth) * lastFrame;
  const rank = (at) => (at === currentFrame ? -1 : GRAVEST_FIRST.indexOf(reviewedAt.get(at).grade));
  const shown = [];
  for (const at of [...faultFrames].sort((one, other) => rank(one) - rank(other))) {
    const fits = shown.every((other) => Math.abs(at - other) >= framesApart);
    if (fits) shown.push(at);
    faultMarks.get(at).hidden = !fits;
  }
}

function markFaults(goTo) {
  for (const at of faultFrames) {
    const { move, seat, grade, mark, loss } = reviewedAt.get(at);
    const label = `Move ${move}, ${game.names[seat]}'s seat: ${grade}, about ${loss}`;
    const button = html("button", { type: "button", class: `grade ${grade}`, "aria-label": label, title: label }, mark);
    const tick = html("span", { class: `tick ${grade}` });
    button.style.left = tick.style.left = `${(100 * at) / lastFrame}%`;
    button.addEventListener("click", () => goTo(at));
    faultMarks.set(at, button);
    byId("faults").append(tick, button);
  }
  new ResizeObserver(spaceMarks).observe(byId("faults"));
}

function drawTallies({ columns, rows }) {
  const title = ([grade, mark]) => html("th", { scope: "col" }, mark ? gradeMark(grade, mark) : grade);
  const row = ({ maker, accuracy, counts, lost }) =>
    html(
      "tbody",
      {},
      html(
        "tr",
        {},
        html("th", { scope: "row" }, sentence(maker)),
        html("td", {}, html("b", {}, accuracy)),
        counts.map((count) => html("td", {}, count)),
      ),
      lost && html("tr", {}, html("td", { class: "lost", colspan: columns.length + 2 }, `Lost ${lost}`)),
    );
  const head = html("tr", {}, html("td"), html("th", { scope: "col" }, "accuracy"), columns.map(title));
  byId("tallies").replaceChildren(html("thead", {}, head), ...rows.map(row));
  const legend = columns.filter(([, mark]) => mark).map(([grade, mark]) => `${mark} ${grade}`);
  byId("legend").textContent = legend.join(" · ");
}

function listFaults() {
  const entry = (at) => {
    const { grade, mark, loss } = reviewedAt.get(at);
    const deed = storyLine(valueAt(anyone, "story", at)[0]);
    return placeButton(at, {}, gradeMark(grade, mark), html("small", {}, ` ${heading(at)} · ${loss}`), deed);
  };
  fill(byId("fault-list"), {}, faultFrames.map(entry));
}

function drawReview(goTo) {
  if (!game.review) return;
  const { turningPoint, worstMove, limits } = game.review;
  document.body.classList.add("reviewed");
  for (const id of ["review", "judgement"]) byId(id).hidden = false;
  for (const id of ["faults", "previous-fault", "next-fault", "fault-key"]) byId(id).hidden = !faultFrames.length;
  markFaults(goTo);
  drawTallies(game.review);
  const told = sentence(turningPoint ?? "");
  fill(byId("findings"), {}, [
    worstMove ? html("button", { type: "button", "data-frame": frameOf(worstMove) }, told) : turningPoint && html("p", {}, told),
    limits.map((limit) => html("p", { class: "limit" }, limit)),
  ]);
  offer("fault-list", faultFrames, listFaults);
  offer("unlucky", unluckyFrames, () => listDeeds("unlucky", unluckyFrames));
}
