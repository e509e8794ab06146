// A plug-in's items, each of which is one word: a card, or else a die, a token or the like.

import { cardNumber, playingCard, tile } from "./cards.js";
import { html } from "./elements.js";

export const FACE_DOWN = "??";

/** In a game with no cards, `2C` may well be a square. */
export const isCard = (item, hasCards) => hasCards && /^([2-9TJQKA][CDHS]|JK|\?\?)$/.test(item);

export function drawItem(item, hasCards) {
  if (isCard(item, hasCards)) return (item === "JK" ? tile : playingCard)(cardNumber(item));
  if (item !== FACE_DOWN) return html("span", { class: "token" }, item);
  return html("span", { class: "token down", role: "img", "aria-label": "face down" }, "?");
}
