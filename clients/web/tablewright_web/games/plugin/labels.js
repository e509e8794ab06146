// A plug-in's actions, each a verb and its words, and what their buttons say.

import { sentence } from "../../drawing/story.js";
import { quoted } from "../wording.js";

export const verbOf = (text) => text.split(" ")[0];
export const wordsOf = (text) => text.split(" ").slice(1);
export const unique = (items) => [...new Set(items)];
export const spaced = (verb) => verb.replaceAll("_", " ");

const titled = (verb) => spaced(verb).replace(/^./, (first) => first.toUpperCase());

/** The game's label for the action, or else for its verb. That stands for the `pressed` words too. */
export function labelOf(text, { labels = {}, hasCards }, pressed = []) {
  const own = (key) => Object.hasOwn(labels, key) && labels[key];
  const verb = verbOf(text);
  const words = own(verb) ? without(wordsOf(text), pressed) : wordsOf(text);
  const parts = [own(verb) || titled(verb), ...words.map((word) => quoted(word, hasCards))];
  return sentence(own(text) || parts.join(" "));
}

/** Each of `taken` takes away one word, so that of a pair one may be left. */
export function without(words, taken) {
  const left = [...words];
  for (const word of taken) if (left.includes(word)) left.splice(left.indexOf(word), 1);
  return left;
}
