// Going through the game. The game's own drawing provides drawTable and drawExtra.

const PLAY_INTERVAL_MS = 1100;

let viewer = game.viewers[0];
let frame = 0;
let timer = null;

setLineUp(game);
addShapes();
const moveCursor = drawChart(changes(viewer, "scores"), (move) => visit(frameOf(move)));

function show() {
  const picture = pictureAt(viewer, frame);
  byId("table").replaceChildren(picture.isUndealt ? html("p", { class: "undealt" }, "Nothing is dealt.") : drawTable(picture));
  byId("extra").replaceChildren(...(picture.isUndealt ? [] : drawExtra(picture)));
  showSeats(picture);
  showStory(picture);
  showComment(frame, viewer);
  showTotals(picture);
  moveCursor(frame);
  clearCopyNotice();
  byId("viewer").selectedIndex = game.viewers.indexOf(viewer);
  byId("slider").value = frame;
  byId("slider").setAttribute("aria-valuetext", heading(frame));
  byId("place").textContent = `${game.moves[frame]} / ${game.moves[lastFrame]}`;
  for (const [id, end] of Object.entries({ first: 0, back: 0, next: lastFrame, last: lastFrame })) {
    byId(id).setAttribute("aria-disabled", frame === end);
  }
}

function showStory(picture) {
  const lines = picture.story.map(storyLine);
  const stop = () => viewer.stop.map((text) => html("p", {}, sentence(text)));
  byId("move").textContent = heading(frame);
  byId("time").textContent = picture.lag ? `Position ${game.moves[frame] + picture.lag} · ${picture.time}` : picture.time;
  byId("deed").replaceChildren(...lines.slice(0, 1));
  byId("deed").classList.toggle("sent", Boolean(picture.sender));
  byId("deed").classList.toggle("between", picture.isAside);
  byId("sequel").replaceChildren(...lines.slice(1));
  if (picture.note) byId("sequel").prepend(html("span", { class: "remark" }, picture.note));
  // The last sentence gives the place and the code, which only the verdict needs.
  byId("stop").replaceChildren(...(frame === lastFrame ? stop().slice(0, -1) : []));
  byId("cause").replaceChildren(...stop());
}

function showTotals(picture) {
  const total = (score, side) =>
    html(
      "li",
      {},
      sideMark(side),
      html("span", {}, sideName(side), picture.winners?.includes(side) && html("span", { class: "tag" }, "won")),
      html("b", {}, signed(score, "")),
    );
  byId("totals").replaceChildren(...picture.scores.map(total));
}

function go(wanted, { isStep = false, as = viewer } = {}) {
  const at = Math.max(0, Math.min(lastFrame, wanted));
  if (at === frame && as === viewer) return;
  [frame, viewer] = [at, as];
  show();
  writeAddress(linkTo(frame, viewer), isStep);
}

function step(wanted) {
  setPlaying(false);
  go(wanted, { isStep: true });
}

function jump(wanted) {
  setPlaying(false);
  go(wanted);
}

/** A jump from further down the page. */
function visit(wanted) {
  jump(wanted);
  byId("table").focus({ preventScroll: true });
  byId("table").scrollIntoView();
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(advance, PLAY_INTERVAL_MS) : null;
  byId("play").setAttribute("aria-pressed", playing);
  for (const id of ["deed", "judgement", "stop", "sequel"]) byId(id).setAttribute("aria-live", playing ? "off" : "polite");
}

function advance() {
  go(frame + 1, { isStep: true });
  if (frame === lastFrame) setPlaying(false);
}

function setViewer(index) {
  go(frame, { as: game.viewers[index % game.viewers.length] });
}

function setDark(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  byId("theme").setAttribute("aria-pressed", dark);
}

const BUTTONS = {
  first: () => jump(0),
  back: () => step(frame - 1),
  next: () => step(frame + 1),
  last: () => jump(lastFrame),
  "previous-fault": () => step(previousFault(frame)),
  "next-fault": () => step(nextFault(frame)),
  play: () => {
    if (!timer) go(frame === lastFrame ? 0 : frame + 1, { isStep: true });
    setPlaying(!timer);
  },
  theme: () => setDark(document.documentElement.dataset.theme !== "dark"),
  copy: () => {
    setPlaying(false);
    copyLink(linkTo(frame, viewer));
  },
  badge: (event) => {
    event.preventDefault(); // As a link, which it is without JavaScript, it would replace the address.
    if (!isStopped) byId("verdict").scrollIntoView();
  },
  "to-sent": () => {
    const list = byId("sent").parentElement;
    list.open = true;
    list.firstElementChild.focus({ preventScroll: true });
    list.scrollIntoView();
  },
};

const KEYS = {
  arrowleft: BUTTONS.back,
  arrowright: BUTTONS.next,
  home: BUTTONS.first,
  end: BUTTONS.last,
  p: BUTTONS.play,
  s: () => setViewer(game.viewers.indexOf(viewer) + 1),
  h: () => step(sentFrames.find((at) => at > frame) ?? sentFrames[0] ?? frame),
  f: (event) => BUTTONS[event.shiftKey ? "previous-fault" : "next-fault"](),
  "[": () => step(scoringFrames.findLast((at) => at < frame) ?? 0),
  "]": () => step(scoringFrames.find((at) => at > frame) ?? lastFrame),
};

for (const [id, act] of Object.entries(BUTTONS)) byId(id).addEventListener("click", act);
document.addEventListener("click", (event) => {
  const place = event.target.closest("[data-frame]");
  if (place) visit(Number(place.dataset.frame));
});
document.addEventListener("pointerdown", (event) => {
  if (!byId("notice").contains(event.target)) clearCopyNotice();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") clearCopyNotice();
  const act = KEYS[event.key.toLowerCase()];
  // Many keyboards need AltGr or Option for a bracket.
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key));
  const isTyping = event.target === byId("link") || (event.target === byId("viewer") && /^\w$|Home|End/.test(event.key));
  if (!act || isShortcut || isTyping) return;
  event.preventDefault();
  act(event);
});

byId("slider").max = lastFrame;
byId("slider").addEventListener("input", (event) => step(Number(event.target.value)));
byId("viewer").append(...game.viewers.map(({ title }) => html("option", {}, title)));
byId("viewer").disabled = game.viewers.length === 1;
byId("viewer").addEventListener("change", (event) => setViewer(event.target.selectedIndex));
drawContents();
drawReview(jump);

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setDark(prefersDark.matches));
setDark(prefersDark.matches);
followAddress((place) => {
  setPlaying(false);
  ({ frame, viewer } = place);
  show();
});
