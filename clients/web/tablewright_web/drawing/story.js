// The sentences that tell a game.

import { cardNumber, inlineCard } from "./cards.js";
import { html, playerName, signed } from "./elements.js";

/** In a sentence, `<2>` is a player, `[JH]` a card, and `<[>` a bracket. */
export function sentence(text, drawCard = inlineCard) {
  return text.split(/(<(?:\d+|[<[])>|\[(?:JK=)?(?:\w\w|\?\?)\])/).map((part, index) => {
    if (index % 2 === 0) return part;
    const inner = part.slice(1, -1);
    if (part[0] === "[") return drawCard(cardNumber(inner.slice(-2)), inner.includes("="));
    return "<[".includes(inner) ? inner : playerName(Number(inner));
  });
}

/** A reason may give its arithmetic after a colon. */
export function storyLine([text, points]) {
  if (points === null) return html("span", { class: "told" }, sentence(text));
  const [what, how] = text.split(": ");
  return html(
    "span",
    { class: "reason" },
    html("span", {}, sentence(what)),
    html("b", {}, signed(points)),
    how && html("small", {}, sentence(how)),
  );
}
