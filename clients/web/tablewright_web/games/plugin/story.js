// A plug-in's events and scores as sentences.

import { counted, player, quoted, side, told } from "../wording.js";
import { phrase, spaced } from "./outline.js";

export const ending = (outcome) =>
  `The game is over: ${quoted(spaced(outcome.pluginEnding).toLowerCase())}.`;

function conjugated(verb) {
  const [first, ...rest] = verb.split("_");
  const stem = first.replace(/([^aeiou])y$/, "$1ie");
  return [stem + (/([sxzo]|[cs]h)$/.test(stem) ? "es" : "s"), ...rest].join(" ");
}

function tell({ moved, dealt, happened }, mover, hasCards) {
  const marked = (words = []) => quoted(words.join(" "), hasCards);
  if (moved)
    return `${[mover, quoted(conjugated(moved.action.verb)), marked(moved.action.words)].join(" ").trimEnd()}.`;
  if (dealt) {
    const receiver = dealt.seat === undefined ? "" : `${player(dealt.seat)} `;
    const items = marked(dealt.items) || counted(dealt.count, hasCards ? "card" : "hidden item");
    return hasCards
      ? `${receiver || "The table "}is dealt ${items}.`
      : `Chance gives ${receiver}${items}.`;
  }
  if (!happened) return null;
  const name = quoted(spaced(happened.name).replace(/^./, (letter) => letter.toUpperCase()));
  const whom = happened.seat === undefined ? "" : ` (${player(happened.seat)})`;
  const details = marked([phrase(happened.data ?? {})]);
  return `${name}${whom}${details && ": "}${details}.`;
}

/** Neither a gain nor a loss is named as such, since the lowest score may win. */
function changesOfScore(before, { scores }, players) {
  return scores.flatMap((score, number) => {
    if (!before || score === before.scores[number]) return [];
    const text = `${side(number, scores.length, players)} now ${players > scores.length ? "have" : "has"} ${score}.`;
    return [told(text, score - before.scores[number])];
  });
}

/** The scores come last, or else before a deal to every seat. */
export function storyOf(before, update, mover, hasCards) {
  const events = (update.events ?? []).flatMap((event) => event.plugin ?? []);
  const players = update.view.plugin.playerCount;
  const seats = events.map((event) => event.dealt?.seat);
  const isNewHand = players > 1 && new Set(seats.filter(Number.isInteger)).size === players;
  const start = isNewHand ? seats.findIndex(Number.isInteger) : events.length;
  const lines = (some) =>
    some.flatMap((event) => tell(event, mover, hasCards) ?? []).map((text) => told(text));
  return [
    ...lines(events.slice(0, start)),
    ...changesOfScore(before, update, players),
    ...lines(events.slice(start)),
  ];
}
