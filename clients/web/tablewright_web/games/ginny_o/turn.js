// One turn of the viewer's: its draft, and what the server says of that draft.

import { cardName } from "../../drawing/cards.js";
import { sentence } from "../../drawing/story.js";
import { announce, redrawBetweenClicks } from "../controls.js";
import { Draft } from "./draft.js";
import { squareName } from "./squares.js";
import { Verdict } from "./verdict.js";

function inWords(move) {
  const [verb, ...words] = move.split(" ");
  const tiles = words.map((word) => `[${word.split("@")[0]}]`).join(" ");
  if (verb !== "play") return { done: "end your turn", pass: "pass" }[verb] ?? `put back ${tiles}`;
  const squares = words.map((word) => word.split("@")[1]);
  return `play ${tiles} ${squares[1] ? `from ${squares[0]} to` : "on"} ${squares.at(-1)}`;
}

export class Turn {
  /** Null unless the draft is a whole play. */
  verdict = null;
  /** The board's one stop for the Tab key. */
  square;
  typedRank = "";
  isDeckOpen = false;

  #hint = null;
  #hintedDraft = null;

  constructor(picture, play) {
    this.play = play;
    this.draft = new Draft(picture);
    this.square = picture.laid[0] ?? picture.layout.join("").indexOf("*");
  }

  /** What the hint advises, until the player drafts something else. */
  get hintWords() {
    const { draft } = this;
    const isAsHinted = draft.text === this.#hintedDraft && (draft.text || draft.isBlank);
    return this.#hint && isAsHinted ? `Hint: ${inWords(this.#hint.text)}.` : null;
  }

  /** Call it before each drawing. */
  refresh() {
    const { hint } = this.play;
    if (hint && hint !== this.#hint) {
      this.draft.adopt(hint.text);
      this.#hintedDraft = this.draft.text;
    }
    this.#hint = hint;
    const text = this.draft.isExchange ? null : this.draft.text;
    if (text !== this.verdict?.text) this.verdict = text && new Verdict(text);
    const { verdict } = this;
    verdict?.seek(this.play, (words) => {
      if (verdict !== this.verdict) return;
      if (words) announce(sentence(words));
      redrawBetweenClicks(this.play);
    });
  }

  keyOf(square) {
    return `square ${squareName(square, this.draft.width)}`;
  }

  /** Changes the draft, shows it, and tells a screen reader of each tile that has moved. */
  change(alter) {
    const { draft } = this;
    const before = new Map(draft.laid);
    alter(draft);
    const news = (tiles, others, verb) =>
      [...tiles]
        .filter(([square, tile]) => others.get(square) !== tile)
        .map(
          ([square, { card }]) => `${cardName(card)} ${verb} ${squareName(square, draft.width)}. `,
        );
    const question = draft.unnamed !== undefined && "Name the joker, after the rack.";
    announce(
      ...news(before, draft.laid, "taken back from"),
      ...news(draft.laid, before, "laid on"),
      question,
    );
    this.play.redraw();
  }
}
