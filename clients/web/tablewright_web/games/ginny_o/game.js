// Ginny-O at the web table.

import { html } from "../../drawing/elements.js";
import { drawBoard, drawExtra, drawTable } from "../../drawing/ginny_o.js";
import { sentence, storyLine } from "../../drawing/story.js";
import { button } from "../controls.js";
import { counted, mover, player } from "../wording.js";
import { drawPlayableBoard } from "./board.js";
import { drawKeys } from "./keys.js";
import { drawControls } from "./moves.js";
import { pictureOf } from "./picture.js";
import { drawOwnRack } from "./rack.js";
import { ENDINGS, tell } from "./story.js";
import { Turn } from "./turn.js";
import { Zoom } from "./zoom.js";

/** In a replay, the seat that drew or put back tiles says which they were. */
function eventsOf({ events = [], seatViews = [] }) {
  const namesTiles = (event) => Object.values(event.ginnyO ?? {})[0]?.tiles;
  return events.flatMap(
    (event, at) =>
      (seatViews.map((each) => each.events[at]).find(namesTiles) ?? event).ginnyO ?? [],
  );
}

function drawStatus({ picture, lastPlay }) {
  const last =
    lastPlay &&
    `Last play: ${counted(lastPlay.played.points ?? 0, "point")} for ${player(lastPlay.played.seat)}`;
  const box = `${counted(picture.box, "tile")} in the box`;
  return html(
    "div",
    { class: "standing" },
    html("span", {}, sentence(last || "No play yet")),
    html("span", {}, box),
  );
}

export function ginnyO(setup) {
  const lastPlays = new Map();
  const zoom = new Zoom();
  let isByRank = false;
  let turn = null;

  function scenes(before, update) {
    const events = eventsOf(update);
    const storyOf = (event) => tell(event, mover(update, setup));
    const play = events.find((event) => event.played);
    const lastPlay = play
      ? { ...play, story: storyOf(play), position: update.position }
      : before && lastPlays.get(before.position);
    lastPlays.set(update.position, lastPlay);
    const dwell = play ? 2.5 : Math.min(events.length, 1);
    return [
      {
        update,
        story: events.flatMap(storyOf),
        dwell,
        lastPlay,
        picture: pictureOf(update, lastPlay?.played),
      },
    ];
  }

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
    const { picture, lastPlay, update } = scene;
    if (play && play !== turn?.play) {
      turn = new Turn(picture, play);
      zoom.isOn = false;
    }
    if (play) turn.refresh();
    const board = play
      ? zoom.frame(drawPlayableBoard(turn))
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
      table: html("div", { class: "live" }, drawTable(picture, board, rack)),
      controls: play && drawControls(turn, update.view.ginnyO, tools(turn)),
      status: drawStatus(scene),
      extra: html("div", {}, recap, drawExtra({ laidIn: "the last play" }), rack && drawKeys()),
    };
  }

  return { scenes, draw, ending: (outcome) => ENDINGS[outcome.ending] };
}
