// Choosing an action by pressing the items that it names. If no action names two, a press makes the
// move. Otherwise the items are picked, and a button makes it.

import { classes, html } from "../../drawing/elements.js";
import { drawItem } from "../../drawing/items.js";
import { spreadOf } from "../../drawing/layout.js";
import { button, moveButton, row } from "../controls.js";
import { labelOf, unique, verbOf, without, wordsOf } from "./labels.js";

const includes = (items, some) => without(some, items).length === 0;

/** `drawPiece(item, at)` gives each item's element. */
export function drawHeld({ items }, hasCards, drawPiece) {
  const piece = drawPiece ?? ((item) => html("span", { class: "piece" }, drawItem(item, hasCards)));
  const drawn = row({ class: `held ${spreadOf(items, hasCards)}`, role: null }, items.map(piece));
  drawn.style.setProperty("--count", Math.max(items.length, 2));
  return drawn;
}

export class HandChooser {
  /** Each is `{key, verbs, item}`. The key tells two equal items apart. */
  #slots;
  #picked = [];
  #hinted = [];
  #moves = [];
  #isWhole = true;

  /** Each hand is `{items, verbs}`. */
  constructor(play, picture, hands) {
    Object.assign(this, { play, picture, hands });
    this.#slots = hands.map(({ items, verbs }, hand) =>
      items.map((item, at) => ({ key: `item ${hand} ${at} ${item}`, verbs, item })),
    );
  }

  /** Takes the actions that name its items, and returns the rest. There may be more than `texts`. */
  offer(texts, isWhole) {
    const moves = texts.map((text) => ({ text, items: this.#named(text).map(({ item }) => item) }));
    this.#moves = moves.filter(({ items }) => items.length > 0);
    this.#isWhole = isWhole;
    return moves.filter(({ items }) => items.length === 0).map(({ text }) => text);
  }

  showHint(text) {
    this.#hinted = this.#named(text);
    this.#picked = this.#hinted.length && this.#onlyMove(this.#hinted[0]) ? [] : this.#hinted;
  }

  drawHand(hand) {
    const drawPiece = (_, at) => this.#drawSlot(this.#slots[hand][at]);
    return drawHeld(this.hands[hand], this.picture.hasCards, drawPiece);
  }

  /** The moves that the picked items make. Until there is one, a button that is off keeps its place. */
  drawButtons() {
    const items = this.#picked.map(({ item }) => item);
    const texts = this.#made();
    if (!texts.length && !this.#isWhole) texts.push(...this.#guesses(items));
    const commit = (text) => {
      // It goes on from the button that was off, unless a hint has changed the items under the finger.
      const isOwnPick = this.#picked !== this.#hinted;
      const isSame = isOwnPick && texts.length === 1 && !this.#isOneItemEach;
      const key = isSame ? `verb ${verbOf(text)}` : text;
      const label = labelOf(text, this.picture, items);
      return moveButton(this.play, text, { class: "commit", "data-key": key }, label);
    };
    if (texts.length || this.#isOneItemEach) return texts.map(commit);
    const waiting = (verb) => button(`verb ${verb}`, null, {}, labelOf(verb, this.picture));
    return this.verbs.map(waiting);
  }

  /** Of the actions that it offers. */
  get verbs() {
    return unique(this.#moves.map(({ text }) => verbOf(text)));
  }

  /** Whether the picked items make several moves, as does an eight that calls a suit. */
  get isAsking() {
    return this.#made().length > 1;
  }

  #made() {
    const isMade = ({ items }) => items.length === this.#picked.length;
    return this.#fitting(this.#picked)
      .filter(isMade)
      .map(({ text }) => text);
  }

  get #isOneItemEach() {
    return this.#moves.every(({ items }) => items.length === 1);
  }

  #named(text) {
    const words = wordsOf(text);
    return this.#slots.flat().filter(({ verbs, item }) => {
      const at = verbs.includes(verbOf(text)) ? words.indexOf(item) : -1;
      return at >= 0 && words.splice(at, 1);
    });
  }

  #fitting(slots) {
    const named = slots.map(({ item }) => item);
    return this.#moves.filter(
      ({ text, items }) =>
        includes(items, named) && slots.every(({ verbs }) => verbs.includes(verbOf(text))),
    );
  }

  /** Actions like those that are listed, for the server to judge. */
  #guesses(items) {
    const alike = this.#moves.filter(
      (move) => move.items.length === items.length && wordsOf(move.text).length === items.length,
    );
    const inOrder = this.#slots.flat().filter((slot) => this.#picked.includes(slot));
    const words = inOrder.map(({ item }) => item).join(" ");
    return unique(alike.map(({ text }) => `${verbOf(text)} ${words}`));
  }

  #onlyMove(slot) {
    const moves = this.#isOneItemEach && this.#isWhole ? this.#fitting([slot]) : [];
    return moves.length === 1 ? moves[0].text : null;
  }

  #drawSlot(slot) {
    const { play, picture } = this;
    const face = drawItem(slot.item, picture.hasCards);
    const isHint = this.#hinted.includes(slot);
    const marked = { class: classes("piece", isHint && "hinted") };
    const tag = isHint && html("span", { class: "hint-tag" }, "Hint");
    const text = this.#onlyMove(slot);
    if (text) {
      const verb = html("span", { class: "unseen" }, labelOf(verbOf(text), picture));
      return button(slot.key, () => play.send(text), marked, verb, face, tag);
    }
    const isPicked = this.#picked.includes(slot);
    const others = this.#picked.filter((each) => each !== slot && !this.#isOneItemEach);
    const picked = isPicked ? others : [...others, slot];
    const isOffered = this.#isWhole ? this.#fitting([slot]).length : this.#moves.length;
    if (!isOffered)
      return html("span", { class: classes("piece", this.#moves.length && "barred") }, face);
    const fits = isPicked || !this.#isWhole || this.#fitting(picked).length > 0;
    const toggle = () => {
      this.#picked = picked;
      play.redraw();
    };
    const attributes = {
      class: classes(marked.class, !fits && "barred"),
      "aria-pressed": String(isPicked),
    };
    return button(slot.key, fits && toggle, attributes, face, tag);
  }
}
