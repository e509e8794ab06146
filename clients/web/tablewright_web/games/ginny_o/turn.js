// One turn of the viewer's: its draft, and what the server says of that draft.

import { cardName } from "../../drawing/cards.js";
import { sentence } from "../../drawing/story.js";
import { announce, redrawBetweenClicks } from "../controls.js";
import { counted, quoted } from "../wording.js";
import { Draft } from "./draft.js";
import { squareName } from "./squares.js";

export class Turn {
  /** `{text, words, points, isAllowed}` for the latest play that was checked. */
  verdict = null;
  /** The board's one stop for the Tab key. */
  square;
  typedRank = "";
  isDeckOpen = false;

  constructor(picture, play) {
    this.play = play;
    this.draft = new Draft(picture);
    this.square = picture.laid[0] ?? picture.layout.join("").indexOf("*");
  }

  /** Call it before each drawing. */
  refresh() {
    const { hint } = this.play;
    if (hint && hint !== this.hint) this.draft.adopt(hint.text);
    this.hint = hint;
    const text = this.draft.isExchange ? null : this.draft.text;
    if (text === (this.verdict?.text ?? null)) return;
    this.verdict = text && { text, words: "Checking…" };
    if (text) this.check(this.verdict);
  }

  async check(verdict) {
    try {
      const { points = 0 } = await this.play.check(verdict.text);
      Object.assign(verdict, {
        points,
        isAllowed: true,
        words: `This play scores ${counted(points, "point")}.`,
      });
    } catch ({ isPassing, message }) {
      const words = quoted(message.replace("send `done`", "end your turn"), true);
      // A failure to get through says nothing of the move, so the player may still send it.
      Object.assign(verdict, { words, isAllowed: isPassing });
    }
    if (verdict !== this.verdict) return;
    announce(sentence(verdict.words));
    redrawBetweenClicks(this.play);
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
    const question = draft.unnamed !== undefined && "Name the joker, below the board.";
    announce(
      ...news(before, draft.laid, "taken back from"),
      ...news(draft.laid, before, "laid on"),
      question,
    );
    this.play.redraw();
  }
}
