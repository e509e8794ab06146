// The places that a reader looks for: the hands, the scores, the stand-ins' moves, table actions and a finding.
// They are public, so they are the same for every viewer.

const anyone = game.viewers.at(-1);
const isStopped = anyone.stop.length > 0;
const scoringFrames = framesWhere((at) => valueAt(anyone, "story", at).some(([, points]) => points !== null));
const sentFrames = framesWhere((at) => valueAt(anyone, "sender", at));
const asideFrames = framesWhere((at) => valueAt(anyone, "isAside", at));

function framesWhere(holds) {
  return [...game.moves.keys()].filter(holds);
}

function heading(at) {
  const move = game.moves[at];
  const [own, aside] = move ? [`Move ${move}`, `After move ${move}`] : ["Start", "Before move 1"];
  return [valueAt(anyone, "chapter", at), valueAt(anyone, "isAside", at) ? aside : own].filter(Boolean).join(" · ");
}

/** timeline.js takes a click on anything that has a `data-frame`. */
function placeButton(at, attributes, ...content) {
  return html("li", {}, html("button", { type: "button", "data-frame": at, ...attributes }, content));
}

function storyButton(at, story) {
  const when = valueAt(anyone, "time", at);
  return placeButton(at, {}, html("small", {}, heading(at), when && ` · ${when}`), story.map(storyLine));
}

function listChapters() {
  const chapters = changes(anyone, "chapter");
  const buttons = chapters.map(([at, title], index) => {
    const end = valueAt(anyone, "chapterEnd", (chapters[index + 1]?.[0] ?? lastFrame + 1) - 1);
    return placeButton(at, {}, title, end && html("small", {}, ` ${end}`));
  });
  byId("chapters").replaceChildren(...buttons);
}

function listDeeds(id, frames) {
  const buttons = frames.map((at) => storyButton(at, valueAt(anyone, "story", at).slice(0, 1)));
  byId(id).replaceChildren(...buttons);
}

function listScores() {
  const buttons = scoringFrames.map((at) => {
    const lines = valueAt(anyone, "story", at);
    // The reasons, and the play that they belong to if it comes just before them.
    const story = lines.filter(([, points], index) => points !== null || (!index && lines[1]?.[1] !== null));
    return storyButton(at, story);
  });
  byId("sheet").replaceChildren(...buttons);
}

function markTimeline() {
  const mark = (at, kind) => {
    const x = `${(100 * at) / Math.max(1, lastFrame)}%`;
    return svg("line", { class: kind, x1: x, x2: x, y2: "100%" });
  };
  fill(byId("marks"), {}, [
    sentFrames.map((at) => mark(at, "sent")),
    asideFrames.map((at) => mark(at, "aside")),
    isStopped && mark(lastFrame, "stop"),
  ]);
}

/** A list may be long, so it is filled when it is first opened. */
function offer(id, frames, list) {
  const details = byId(id).parentElement;
  details.hidden = !frames.length;
  details.addEventListener("toggle", list, { once: true });
}

function drawContents() {
  listChapters();
  offer("sent", sentFrames, () => listDeeds("sent", sentFrames));
  offer("asides", asideFrames, () => listDeeds("asides", asideFrames));
  offer("sheet", scoringFrames, listScores);
  markTimeline();
  byId("sent-key").hidden = !sentFrames.length;
  if (sentFrames.some((at) => valueAt(anyone, "sender", at) !== "host")) {
    byId("sent-key").lastChild.textContent = " stand-in's move";
  }
  byId("to-stop").hidden = !isStopped;
  if (isStopped) byId("to-stop").dataset.frame = byId("badge").dataset.frame = lastFrame;
  byId("contents").hidden = !(isStopped || sentFrames.length || asideFrames.length || byId("chapters").children.length);
}
