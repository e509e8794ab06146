// Making a move in Pepper. Each legal action is a button, and nothing else is.

import { cardText, icon, playingCard, SUITS } from "../../drawing/cards.js";
import { classes, html } from "../../drawing/elements.js";
import { controls, moveButton, row } from "../controls.js";

const CALLS = {
  "bid small": ["Small Pepper", "every trick"],
  "bid big": ["Big Pepper", "every trick, doubled"],
  pass: ["Pass"],
};

const legal = (play, verbs) =>
  (play?.legalActions ?? []).map(({ text }) => text).filter((text) => verbs.test(text));

export function drawHand(cards, play) {
  const plays = legal(play, /^play/);
  const drawCard = (card) => {
    const text = `play ${cardText(card)}`;
    if (plays.includes(text))
      return moveButton(
        play,
        text,
        { class: "piece" },
        html("span", { class: "unseen" }, "Play"),
        playingCard(card),
      );
    return html("span", { class: classes("piece", plays.length && "barred") }, playingCard(card));
  };
  return row({ class: "held", "aria-label": "Your hand" }, cards.map(drawCard));
}

function callButton(play, text) {
  if (!CALLS[text])
    return moveButton(
      play,
      text,
      { class: "number" },
      html("span", { class: "unseen" }, "Bid "),
      text.slice(4),
    );
  const [name, meaning] = CALLS[text];
  return moveButton(play, text, {}, name, meaning && html("small", {}, meaning));
}

const suitNamed = (text) => SUITS["CDHS".indexOf(text.slice(6))];

export function nameOf(text) {
  return text.startsWith("trump") ? (suitNamed(text) ?? "no trump") : CALLS[text]?.[0];
}

function trumpButton(play, text) {
  const suit = suitNamed(text);
  return moveButton(
    play,
    text,
    { class: "suit" },
    suit ? [html("span", { class: `chip ${suit}` }, icon(suit)), suit] : "No trump",
  );
}

export function drawControls({ prompt }, play) {
  const [calls, trumps] = [legal(play, /^(bid|pass)/), legal(play, /^trump/)];
  if (trumps.length) {
    const buttons = trumps.map((text) => trumpButton(play, text));
    return controls(prompt, row({ class: "options trumps", "aria-label": "Trump" }, buttons));
  }
  if (!calls.length) return controls(prompt);
  // Pass comes first, so that a hasty Enter never bids.
  const buttons = calls
    .toSorted((one, other) => (other === "pass") - (one === "pass"))
    .map((text) => callButton(play, text));
  return controls(prompt, row({ class: "options calls", "aria-label": "Your call" }, buttons));
}
