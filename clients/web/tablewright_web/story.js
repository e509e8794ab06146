// The scenes of an update. The server tells the game and pictures it, and the page only shows that.

import { html } from "./drawing/elements.js";
import { storyLine } from "./drawing/story.js";
import { quoted } from "./games/wording.js";

/** What to ask for with every update that is to be shown. */
export const TOLD = { story: true, pictures: true };

/** As drawing/story.js reads it. */
function marked({ text, seat, card }) {
  if (seat !== undefined) return `<${seat}>`;
  return card === undefined ? quoted(text) : `[${text}]`;
}

export const isReason = ([, points]) => points !== null;

/** The lines that explain the latest score, and how many scenes ago that was. */
function latestReasons(story, earlier) {
  if (story.some(isReason)) return { lines: story.filter(isReason), age: 0 };
  return earlier?.reasons && { ...earlier.reasons, age: earlier.reasons.age + 1 };
}

/** `earlier` is the scene before them, if the page has it. */
export function scenesFor(game, earlier, update) {
  const lines = (update.story ?? []).map(({ parts, points }) => [
    parts.map(marked).join(""),
    points ?? null,
  ]);
  // Where players sign, there is nothing to picture before the first deal. In a round, an onlooker gets none.
  if (!update.pictures) return [{ update, story: lines, picture: null, dwell: 0 }];
  if (!earlier?.picture) earlier = undefined;
  return update.pictures.map(({ sentenceCount = 0, data: picture }) => {
    const story = lines.splice(0, sentenceCount);
    const shown = { ...update, turn: picture.turn ?? undefined };
    const scene = { update: shown, story, picture, reasons: latestReasons(story, earlier) };
    return (earlier = { ...scene, ...game.recall(scene, earlier) });
  });
}

export function storyEntry(scene) {
  return scene.story.length > 0 && html("li", {}, scene.story.map(storyLine));
}
