// Choosing one of a plug-in's legal actions. A short list is a button for each. A long one is narrowed by
// picking words, in any order, until few are left.

import { cardNumber, tile } from "../../drawing/cards.js";
import { html } from "../../drawing/elements.js";
import { sentence } from "../../drawing/story.js";
import { button, controls, moveButton, redrawBetweenClicks, row } from "../controls.js";
import { CARD, quoted } from "../wording.js";

const FIRST_PAGE = 100;
const SHORT_LIST = 20;
const FEW_LEFT = 6;

const wordsOf = (text) => text.split(" ");
const verbOf = (text) => wordsOf(text)[0];
const unique = (items) => [...new Set(items)];
const spaced = (verb) => verb.replaceAll("_", " ");
const titled = (verb) => spaced(verb).replace(/^./, (letter) => letter.toUpperCase());

export class Chooser {
  #picked = new Set();
  #typed = "";
  #hint = null;
  #texts;
  #hasCards;

  constructor(play, hasCards) {
    this.play = play;
    this.#hasCards = hasCards;
    this.#texts = play.legalActions.map(({ text }) => text);
    if (this.#texts.length >= FIRST_PAGE) this.#fetchMore();
  }

  async #fetchMore() {
    // If that fails, the first page is still there, and any move can be typed.
    const all = await this.play.moreLegalActions().catch(() => this.play.legalActions);
    this.#texts = all.map(({ text }) => text);
    redrawBetweenClicks(this.play);
  }

  draw() {
    const { hint } = this.play;
    if (hint && hint !== this.#hint) {
      this.#texts = unique([...this.#texts, hint.text]);
      this.#picked = new Set(wordsOf(hint.text));
    }
    this.#hint = hint;
    if (this.#texts.length > SHORT_LIST) return this.#drawLong();
    return controls(
      "Choose your move.",
      unique(this.#texts.map(verbOf)).map((verb) => this.#drawVerb(verb)),
    );
  }

  #isCard(word) {
    return this.#hasCards && CARD.test(word);
  }

  #drawMove(text, attributes = {}) {
    const [verb, ...words] = wordsOf(text);
    return moveButton(
      this.play,
      text,
      attributes,
      sentence(quoted([titled(verb), ...words].join(" "), this.#hasCards)),
    );
  }

  /** Moves of one card each are those cards. */
  #drawVerb(verb) {
    const texts = this.#texts.filter((text) => verbOf(text) === verb);
    const rest = (text) => text.slice(verb.length + 1);
    const asCard = (text) =>
      moveButton(
        this.play,
        text,
        { class: "piece" },
        html("span", { class: "unseen" }, titled(verb)),
        tile(cardNumber(rest(text))),
      );
    const areCards = texts.every((text) => this.#isCard(rest(text)));
    const buttons = areCards
      ? [html("b", { "aria-hidden": "true" }, titled(verb)), ...texts.map(asCard)]
      : texts.map((text) => this.#drawMove(text));
    return row({ class: "options words", "aria-label": titled(verb) }, buttons);
  }

  #drawWord(word, isPossible) {
    const toggle = () => {
      if (!this.#picked.delete(word)) this.#picked.add(word);
      this.play.redraw();
    };
    const attributes = {
      class: this.#isCard(word) && "piece",
      "aria-pressed": String(this.#picked.has(word)),
    };
    return button(
      `word ${word}`,
      isPossible && toggle,
      attributes,
      this.#isCard(word) ? tile(cardNumber(word)) : word,
    );
  }

  #drawLong() {
    const verbs = unique(this.#texts.map(verbOf));
    // A lone verb needs no picking.
    const choices = (text) => wordsOf(text).slice(verbs.length === 1 ? 1 : 0);
    const left = this.#texts.filter((text) =>
      [...this.#picked].every((word) => wordsOf(text).includes(word)),
    );
    const possible = new Set(left.flatMap(choices));
    const whole = left.filter((text) => choices(text).every((word) => this.#picked.has(word)));
    const offered = left.length <= FEW_LEFT ? left : whole;
    const all = unique([...(verbs.length > 1 ? verbs : []), ...this.#texts.flatMap(choices)]);
    const what =
      verbs.length === 1 ? `Pick what to ${spaced(verbs[0])}.` : "Pick the words of your move.";
    return controls(
      `${what} ${left.length === 1 ? "One move fits" : `${left.length} moves fit`}.`,
      row(
        { class: "options words", "aria-label": "Words" },
        all.map((word) => this.#drawWord(word, possible.has(word))),
      ),
      offered.length > 0
        ? row(
            { class: "options", "aria-label": "Your move" },
            offered.map((text) => this.#drawMove(text, { class: "commit" })),
          )
        : this.#drawField(left[0]),
    );
  }

  #drawField(example) {
    const field = html("input", {
      "data-key": "typed",
      "aria-label": "Or type a move",
      placeholder: `Or type: ${example}`,
      value: this.#typed,
      autocapitalize: "none",
      required: "",
    });
    field.addEventListener("input", () => (this.#typed = field.value));
    const form = html(
      "form",
      { class: "options typed" },
      field,
      html("button", { "data-key": "send" }, "Send"),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.play.send(field.value);
    });
    return form;
  }
}
