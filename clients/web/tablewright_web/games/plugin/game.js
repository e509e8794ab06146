// Any plug-in's game at the web table: its picture, and its legal actions.

import { html } from "../../drawing/elements.js";
import { drawTable } from "../../drawing/plugin.js";
import { sentence } from "../../drawing/story.js";
import { Chooser } from "./chooser.js";

function recall({ update, story }, earlier) {
  const isMove = update.events?.[0].plugin?.moved;
  return { dwell: Math.min(story.length, 3), lastMove: isMove ? story[0][0] : earlier?.lastMove };
}

export function plugin() {
  let chooser = null;

  function draw({ picture, lastMove }, play) {
    if (play && play !== chooser?.play) chooser = new Chooser(play, picture.hasCards);
    return {
      table: html("div", { class: "live" }, drawTable(picture)),
      controls: play && html("div", { class: "chooser" }, chooser.draw()),
      status: html("div", { class: "last-move" }, sentence(lastMove ?? "No move yet")),
      extra: null,
    };
  }

  return { recall, draw };
}
