// A plug-in's items, each of which is one word: a card, or else a die, a token or the like.

import { cardNumber, JOKER, playingCard, rankOf, shape, suitOf, tile } from "./cards.js";
import { html } from "./elements.js";

export const FACE_DOWN = "??";

const SIX = [[39, 36], [61, 36], [39, 70], [61, 70], [39, 104], [61, 104]]; // prettier-ignore
const LOW_PIPS = {
  2: [[50, 36], [50, 104]],
  3: [[50, 36], [50, 70], [50, 104]],
  4: SIX.filter(([, y]) => y !== 70),
  5: [...SIX.filter(([, y]) => y !== 70), [50, 70]],
  6: SIX,
  7: [...SIX, [50, 53]],
  8: [...SIX, [50, 53], [50, 87]],
}; // prettier-ignore

/** In a game with no cards, `2C` may well be a square. */
export const isCard = (item, hasCards) => hasCards && /^([2-9TJQKA][CDHS]|JK|\?\?)$/.test(item);

function anyCard(card) {
  if (card === JOKER) return tile(card);
  const drawn = playingCard(card);
  const pip = ([x, y]) =>
    shape(suitOf(card), x, y, 17, { transform: y > 70 && `rotate(180 ${x} ${y})` });
  drawn.append(...(LOW_PIPS[rankOf(card)] ?? []).map(pip));
  return drawn;
}

export function drawItem(item, hasCards) {
  if (isCard(item, hasCards)) return anyCard(cardNumber(item));
  if (item !== FACE_DOWN) return html("span", { class: "token" }, item);
  return html("span", { class: "token down", role: "img", "aria-label": "face down" }, "?");
}
