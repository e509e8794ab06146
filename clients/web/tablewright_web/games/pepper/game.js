// Pepper at the web table.

import { classes, html } from "../../drawing/elements.js";
import { drawExtra, drawTable } from "../../drawing/pepper.js";
import { mover } from "../wording.js";
import { drawControls, drawHand } from "./moves.js";
import { pictureOf } from "./picture.js";
import { drawLastScore, drawLastTrick, drawStatus } from "./standing.js";
import { ENDINGS, tell } from "./story.js";
import { closingView, readTrick, readView } from "./view.js";

export function pepper(setup) {
  // By position, what a view forgets when the next hand is dealt.
  const memories = new Map();

  function scene(update, view, events, earlier) {
    const story = events.flatMap((event) => tell(event, view, mover(update, setup)));
    const reasons = story.filter(([, points]) => points !== null);
    const justWon = events.find((event) => event.trickWon)?.trickWon;
    const memory = {
      lastTrick: justWon
        ? readTrick(justWon)
        : (view.tricks.findLast(({ winner }) => winner !== null) ?? earlier?.lastTrick),
      lastScore: reasons.length ? reasons : earlier?.lastScore,
    };
    memories.set(update.position, memory);
    const dwell = reasons.length ? 4 : Math.min(story.length, 2);
    return { update, story, dwell, view, picture: pictureOf(view, update), ...memory };
  }

  function scenes(before, update) {
    const events = (update.events ?? []).flatMap((event) => event.pepper ?? []);
    const earlier = before && memories.get(before.position);
    const endsHand = events.some((event) => event.handScored || event.thrownIn);
    if (!before || !endsHand) return [scene(update, readView(update), events, earlier)];
    const closing = closingView(readView(before), events);
    if (!events.at(-1).dealt) return [scene(update, closing, events, earlier)];
    const closed = scene({ ...update, turn: undefined }, closing, events.slice(0, -1), earlier);
    return [closed, scene(update, readView(update), events.slice(-1), closed)];
  }

  function draw({ update, view, picture, lastTrick, lastScore }, play) {
    const table = drawTable(
      picture,
      view.seat === null ? null : drawHand(picture[`hand${view.seat}`], play),
    );
    if (lastTrick) table.append(drawLastTrick(lastTrick));
    const extra = [...drawExtra(picture), lastScore && drawLastScore(lastScore)].filter(Boolean);
    const showsOthers = view.hands.some((cards, seat) => seat !== view.seat && cards.some(Boolean));
    const isOpen = showsOthers || Boolean(update.seatViews);
    return {
      table: html("div", { class: classes("live", isOpen && "open") }, table),
      controls: play && drawControls(view, play),
      status: drawStatus(view),
      extra: extra.length ? html("div", {}, extra) : null,
    };
  }

  return { scenes, draw, ending: (outcome) => ENDINGS[outcome.ending] };
}
