// Choosing one of a plug-in's legal actions: in the hand if they name its items, and otherwise by a
// button for each, or word by word if a verb has many.

import { html } from "../../drawing/elements.js";
import { isCard } from "../../drawing/items.js";
import { zonesOf } from "../../drawing/layout.js";
import { moveButton, redrawBetweenClicks, row } from "../controls.js";
import { HandChooser } from "./hand.js";
import { labelOf, spaced, unique, verbOf, wordsOf } from "./labels.js";
import { drawWheels } from "./wheels.js";

const FIRST_PAGE = 100;
const LONGEST_LIST = 1000;
const MOST_BUTTONS = 12;

export const ownHands = (picture) =>
  zonesOf(picture, "hand").filter(({ seat }) => seat === picture.seat);

/** For a game with no layout: the cards that its actions name, as if they were a hand. */
function handOfActions(texts, hasCards) {
  const ofCards = texts.filter((text) => wordsOf(text).every((word) => isCard(word, hasCards)));
  const items = [];
  for (const words of ofCards.map(wordsOf)) {
    const count = (among, word) => among.filter((each) => each === word).length;
    for (const word of words) if (count(items, word) < count(words, word)) items.push(word);
  }
  return items.length ? [{ items, verbs: unique(ofCards.map(verbOf)) }] : [];
}

export class Chooser {
  /** What draws the viewer's hands. */
  hand;

  #picture;
  #texts;
  #others;
  #isWhole;
  #isFetching = false;
  #wanted = new Map();
  #typed = "";
  #hint = null;

  constructor(play, picture) {
    this.play = play;
    this.#picture = picture;
    this.#list(play.legalActions, FIRST_PAGE);
    if (!this.#isWhole) this.#fetchMore();
  }

  #list(actions, pageSize) {
    const picture = this.#picture;
    this.#texts = actions.map(({ text }) => text);
    this.#isWhole = actions.length < pageSize;
    const hands = this.#hasLayout
      ? ownHands(picture)
      : handOfActions(this.#texts, picture.hasCards);
    const isSame = JSON.stringify(hands) === JSON.stringify(this.hand?.hands);
    if (!isSame) this.hand = new HandChooser(this.play, picture, hands);
    this.#hint = null;
    this.#others = this.hand.offer(this.#texts, this.#isWhole);
  }

  /** A press may make a move, so with no prompt from the game, this names the verb. */
  get prompt() {
    const verbs = this.hand.verbs.map(spaced).join(" or ");
    return this.#picture.prompt || (verbs ? `Pick what to ${verbs}.` : "Choose your move.");
  }

  get #hasLayout() {
    return Number.isInteger(this.#picture.zones);
  }

  /** If that fails, the first page is still there, and any move can be typed. */
  async #fetchMore() {
    this.#isFetching = true;
    const all = await this.play.moreLegalActions().catch(() => null);
    this.#isFetching = false;
    if (all) this.#list(all, LONGEST_LIST);
    redrawBetweenClicks(this.play);
  }

  /** Call it before the hand is drawn, since a hint picks items there. */
  draw() {
    const { hint } = this.play;
    if (hint && hint !== this.#hint) {
      this.#others = this.hand.offer(unique([...this.#texts, hint.text]), this.#isWhole);
      this.hand.showHint(hint.text);
      this.#wanted.set(verbOf(hint.text), wordsOf(hint.text));
    }
    this.#hint = hint;
    const others = this.hand.isAsking ? [] : this.#others;
    const byVerb = unique(others.map(verbOf)).map((verb) =>
      others.filter((text) => verbOf(text) === verb),
    );
    const few = byVerb.filter((texts) => texts.length <= MOST_BUTTONS).flat();
    const many = byVerb.filter((texts) => texts.length > MOST_BUTTONS);
    const buttons = [
      ...this.hand.drawButtons(),
      ...few.map((text) => moveButton(this.play, text, {}, labelOf(text, this.#picture))),
    ];
    return html(
      "div",
      { class: "moving chooser" },
      !this.#hasLayout && this.hand.hands.length > 0 && this.#drawOwnHand(),
      many.map((texts) => this.#drawWheels(texts)),
      buttons.length > 0 && row({ class: "options", "aria-label": "Your move" }, buttons),
      !this.#isWhole && !this.#isFetching && this.#drawField(),
    );
  }

  #drawOwnHand() {
    const attributes = { class: "felt", role: "group", "aria-label": "Your cards" };
    return html("div", attributes, this.hand.drawHand(0));
  }

  #drawWheels(texts) {
    const verb = verbOf(texts[0]);
    return drawWheels(this.play, this.#picture, texts, this.#wanted.get(verb) ?? [], (words) => {
      this.#wanted.set(verb, words);
      this.play.redraw();
    });
  }

  #drawField() {
    const field = html("input", {
      "data-key": "typed",
      "aria-label": "Or type a move",
      placeholder: `Or type: ${this.#texts[0]}`,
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
