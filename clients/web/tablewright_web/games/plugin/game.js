// Any plug-in's game at the web table: an outline of its view, and its legal actions.

import { html } from "../../drawing/elements.js";
import { drawTable } from "../../drawing/plugin.js";
import { sentence } from "../../drawing/story.js";
import { CARD, mover } from "../wording.js";
import { Chooser } from "./chooser.js";
import { listsBySeat, outline } from "./outline.js";
import { ending, storyOf } from "./story.js";

export function plugin(setup) {
  const bySeat = new Set();
  // In a game that deals no cards, "2C" may well be a square.
  let hasCards = false;
  let hasHiddenDeals = false;
  let chooser = null;
  // By position, the sentences of the latest moves: one for each other player.
  const rounds = new Map();

  function learn({ events = [], view }) {
    const deals = events.flatMap((event) => event.plugin?.dealt ?? []);
    const seen = deals.flatMap((deal) => deal.items ?? []);
    const said = events.flatMap((event) => event.plugin?.moved?.action.words ?? []);
    const areCards = (words) => words.length > 0 && words.every((word) => CARD.test(word));
    hasHiddenDeals ||= deals.some((deal) => !deal.items);
    hasCards ||= areCards(seen) || (hasHiddenDeals && areCards(said));
    for (const key of listsBySeat(view.plugin.data ?? {}, view.seat, setup.players.length))
      bySeat.add(key);
  }

  /** In a replay, each seat's own view fills its gaps. */
  function dataOf({ view, seatViews = [] }) {
    const data = structuredClone(view.plugin.data ?? {});
    for (const { view: own } of seatViews) {
      for (const key of bySeat)
        if (Array.isArray(data[key]))
          data[key][own.seat] ??= own.plugin.data?.[key]?.[own.seat] ?? null;
    }
    return data;
  }

  function scenes(before, update) {
    [update, ...(update.seatViews ?? [])].forEach(learn);
    const story = storyOf(before, update, mover(update, setup), hasCards);
    const earlier = (before && rounds.get(before.position)) ?? [];
    const move = update.events?.[0].plugin?.moved ? [story[0][0]] : [];
    const round = [...earlier, ...move].slice(-Math.max(1, setup.players.length - 1));
    rounds.set(update.position, round);
    return [{ update, story, dwell: Math.min(story.length, 3), round }];
  }

  function draw({ update, round }, play) {
    if (play && play !== chooser?.play) chooser = new Chooser(play, hasCards);
    const rows = outline(dataOf(update), bySeat, hasCards);
    const picture = {
      turn: update.turn,
      scores: update.scores,
      winners: update.outcome?.winners,
      rows: rows.length,
      ...Object.fromEntries(rows.map((row, at) => [`row${at}`, row])),
    };
    return {
      table: html("div", { class: "live" }, drawTable(picture)),
      controls:
        play &&
        html(
          "div",
          { class: "chooser" },
          html("p", { class: "round" }, sentence(round.join(" "))),
          chooser.draw(),
        ),
      status: html("div", { class: "last-move" }, sentence(round.at(-1) ?? "No move yet")),
      extra: null,
    };
  }

  return { scenes, draw, ending };
}
