// The story of a game. Each game words its own moves; this words what any game has.
//
// In a sentence, `<2>` stands for the player in seat 2.

import { duration } from "./clocks.js";
import { html } from "./drawing/elements.js";
import { storyLine } from "./drawing/story.js";

const BY_A_SEAT = {
  leave: (who) => `${who} steps away, and the bot takes the seat.`,
  comeBack: (who) => `${who} is back.`,
};
const BY_OTHERS = {
  leave: (who) => `The host hands ${who}'s seat to the bot.`,
  comeBack: (who) => `The host gives ${who} the seat back.`,
  pause: () => "The host pauses the game.",
  resume: () => "The host lets play go on.",
  giveTime: (who, { timeMs }) => `The host gives ${who} ${duration(timeMs)} more.`,
  tokenReplaced: (who) => `The host replaces the link for ${who}.`,
  outage: (_, { timeMs }) =>
    timeMs >= 1000 && `The server was down for ${duration(timeMs)}. No clock counts that.`,
};

/** The game's scenes for an update, with what happened at the table added to their story. */
export function scenesFor(game, before, update) {
  const scenes = game.scenes(before, update);
  const lines = (...sentences) => sentences.filter(Boolean).map((text) => [text, null]);
  scenes[0].story.unshift(...lines(tableNews(update)));
  scenes.at(-1).story.push(...lines(handOver(before, update), endingOf(game, update.outcome)));
  return scenes;
}

function tableNews({ tableAction, sender, actingSeat }) {
  if (!tableAction) return null;
  const [kind, details] = Object.entries(tableAction)[0] ?? [];
  const who = actingSeat === undefined ? "spectators" : `<${actingSeat}>`;
  return (sender === "SENDER_SEAT" ? BY_A_SEAT : BY_OTHERS)[kind]?.(who, details);
}

function handOver(before, { sender, actingSeat, botSeats }) {
  const isNew = botSeats?.includes(actingSeat) && !before?.botSeats?.includes(actingSeat);
  if (sender !== "SENDER_CLOCK" || !isNew) return null;
  return `After two time-outs in a row, the bot takes <${actingSeat}>'s seat.`;
}

export function endingOf(game, outcome) {
  if (!outcome) return null;
  if (outcome.ending === "ENDING_RESIGNED") return `<${outcome.resignedSeat}> resigned.`;
  if (outcome.ending === "ENDING_TIMED_OUT") return `<${outcome.resignedSeat}> ran out of time.`;
  if (outcome.ending === "ENDING_ABORTED") return "The game was aborted.";
  return game.ending(outcome);
}

export function storyEntry(scene) {
  return scene.story.length > 0 && html("li", {}, scene.story.map(storyLine));
}
