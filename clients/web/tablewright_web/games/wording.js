// The page's own words about a game, in the form that drawing/story.js reads.

const CARD = /^([2-9TJQKA][CDHS]|JK)$/;

export const player = (seat = 0) => `<${seat}>`;
export const counted = (count, thing) =>
  `${count.toLocaleString("en-US")} ${thing}${count === 1 ? "" : "s"}`;

/** Someone else's text as part of a sentence. Its brackets stay brackets, and its cards may be drawn. */
export function quoted(text, hasCards) {
  return text.replace(/[<[]|\w+/g, (part) => {
    if ("<[".includes(part)) return `<${part}>`;
    return hasCards && CARD.test(part) ? `[${part}]` : part;
  });
}
