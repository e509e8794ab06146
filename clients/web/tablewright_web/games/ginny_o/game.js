// Ginny-O at the web table.

import { html } from "../../drawing/elements.js";
import { drawBoard, drawExtra, drawTable } from "../../drawing/ginny_o.js";
import { sentence, storyLine } from "../../drawing/story.js";
import { button, controls } from "../controls.js";
import { player } from "../wording.js";
import { drawPlayableBoard } from "./board.js";
import { drawKeys, pressPlayKey } from "./keys.js";
import { drawControls } from "./moves.js";
import { drawNews } from "./news.js";
import { drawOwnRack } from "./rack.js";
import { Turn } from "./turn.js";
import { Zoom } from "./zoom.js";

/** The last play stays marked on the board until the next, and `news` tells of the last move. */
function recall({ update, story, picture }, earlier) {
  const played = update.events?.[0].ginnyO?.played;
  const { laid, scored } = picture;
  const news = update.events ? story.slice(0, 1 + scored.length) : (earlier?.news ?? []);
  const lastPlay = played
    ? { played, laid, scored, story: news, position: update.position }
    : earlier?.lastPlay;
  return {
    dwell: played ? 2.5 : Math.min(story.length, 1),
    lastPlay,
    news,
    picture: { ...picture, laid: lastPlay?.laid ?? [], scored: lastPlay?.scored ?? [] },
  };
}

function drawStatus({ picture, lastPlay }) {
  const last = lastPlay && `${player(lastPlay.played.seat)} scored ${lastPlay.played.points ?? 0}`;
  return html(
    "div",
    { class: "standing" },
    html("span", {}, sentence(last || "No play yet")),
    html("span", {}, `${picture.box} in the box`),
  );
}

export function ginnyO() {
  const zoom = new Zoom();
  let isByRank = false;
  let turn = null;
  let hint;
  document.addEventListener("keydown", pressPlayKey);

  function tools({ draft, square }) {
    const sort = () => turn.change(() => (isByRank = !isByRank));
    const magnify = () =>
      turn.change(() =>
        zoom.toggle(draft.cursor ?? [...draft.laid.keys()].at(-1) ?? square, draft.picture),
      );
    return [
      button(
        "sort",
        sort,
        { class: "tool", "aria-label": `Sort by ${isByRank ? "suit" : "rank"}` },
        "Sort",
      ),
      button("zoom", magnify, { class: "tool zoom", "aria-pressed": String(zoom.isOn) }, "Zoom"),
    ];
  }

  function draw(scene, play) {
    const { picture, lastPlay, news, update } = scene;
    if (play && play !== turn?.play) {
      turn = new Turn(picture, play);
      zoom.isOn = false;
    }
    if (play) turn.refresh();
    // The hinted play may lie anywhere on the board.
    if (play?.hint !== hint) zoom.isOn = false;
    hint = play?.hint;
    const board = play
      ? zoom.frame(drawPlayableBoard(turn), turn.draft.cursor)
      : html("div", { class: "lens" }, drawBoard(picture));
    const rack =
      picture.seat !== null && drawOwnRack(picture[`rack${picture.seat}`], play && turn, isByRank);
    // The story has just told of a play that this very move made.
    const recap =
      lastPlay?.position < update.position &&
      html(
        "div",
        { class: "recap" },
        html("h2", {}, "The last play"),
        lastPlay.story.map(storyLine),
      );
    return {
      table: html("div", { class: "ginny-table" }, drawTable(picture, board, rack)),
      controls: play ? drawControls(turn, news, tools(turn)) : controls(drawNews(news)),
      status: drawStatus(scene),
      extra: html("div", {}, recap, drawExtra({ laidIn: "the last play" }), rack && drawKeys()),
    };
  }

  return { recall, draw, drawsReasons: true };
}
