// The page's own words about a game, in the form that drawing/story.js reads.

import { isCard } from "../drawing/items.js";

export const player = (seat = 0) => `<${seat}>`;
export const counted = (count, thing) =>
  `${count.toLocaleString("en-US")} ${thing}${count === 1 ? "" : "s"}`;

/** Someone else's text as part of a sentence. Its brackets stay brackets, and its cards may be drawn. */
export function quoted(text, hasCards) {
  return text.replace(/[<[]|\w+/g, (part) => {
    if ("<[".includes(part)) return `<${part}>`;
    return isCard(part, hasCards) ? `[${part}]` : part;
  });
}
