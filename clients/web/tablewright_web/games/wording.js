// The parts of a sentence, as drawing/story.js reads them. Names are filled in last, so they stay text.

import { cardNumber, cardText, JOKER } from "../drawing/cards.js";

export const CARD = /^([2-9TJQKA][CDHS]|JK)$/;

/** The number of a card that the API names, such as "CARD_JH". An empty square is 0. */
export function readCard(name) {
  if (name === "CARD_UNSPECIFIED") return 0;
  return name === "CARD_JOKER" ? JOKER : cardNumber(name.slice(-2));
}

export const player = (seat = 0) => `<${seat}>`;
export const card = (number, joker = false) => `[${joker ? "JK=" : ""}${cardText(number)}]`;
export const counted = (count, thing) =>
  `${count.toLocaleString("en-US")} ${thing}${count === 1 ? "" : "s"}`;
export const told = (text, points = null) => [text, points];

export function side(number, sides, players) {
  const seats = Array.from({ length: players / sides }, (_, at) => number + at * sides);
  return seats.map((seat) => player(seat)).join(" & ");
}

/** The subject of a move's sentence, which says so if another sent the move. */
export function mover(update, setup) {
  const seat = update.actingSeat ?? 0;
  const acting = `acting for ${player(seat)},`;
  switch (update.sender) {
    case "SENDER_HOST":
      return `The host, ${acting}`;
    case "SENDER_CLOCK":
      return `Time is up, so the bot, ${acting}`;
    case "SENDER_BOT":
      return setup.bots?.some((bot) => (bot.seat ?? 0) === seat)
        ? `${player(seat)} (bot)`
        : `The bot, ${acting}`;
    default:
      return player(seat);
  }
}

/** Someone else's text as part of a sentence. Its brackets stay brackets, and its cards may be drawn. */
export function quoted(text, hasCards) {
  return text.replace(/[<[]|\w+/g, (part) => {
    if ("<[".includes(part)) return `<${part}>`;
    return hasCards && CARD.test(part) ? `[${part}]` : part;
  });
}
