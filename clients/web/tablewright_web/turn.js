// One turn of the viewer's seat: its legal actions, its hint and its move.

import { call } from "./api.js";
import { ask, backoffMs } from "./connection.js";
import { showProblem } from "./screen.js";

const MOST_LEGAL_ACTIONS = 1000;

/** Signed as text, these two words are never a plug-in's move. */
function spelt({ setup }, text) {
  const isAmbiguous = setup.playersSign && ["leave", "return"].includes(text);
  return isAmbiguous ? { plugin: { verb: text } } : { text };
}

export class Turn {
  /** What a game's `draw` is given, once the legal actions have come. */
  play = null;
  /** Until then, why they have not. */
  trouble = null;
  isSending = false;

  #table;
  #start;
  #request;

  /** Pauses and the like make no state stale, so one state serves for the whole turn. */
  constructor(table) {
    this.#table = table;
    this.#start = table.latest;
    this.#request = { state: table.latest.state, token: table.access.token };
    this.#begin();
  }

  /** Resolves to the quick bot's move, as text. */
  async hint() {
    this.play.hint = await ask("SuggestAction", this.#request);
    this.#table.draw();
    return this.play.hint.text;
  }

  async #begin() {
    const legalActions = await this.#firstPage();
    if (!legalActions) return;
    this.play = {
      legalActions,
      hint: null,
      send: (text) => this.#send(text),
      check: async (text) =>
        (await call("CheckAction", { ...this.#request, action: { text } })).legalAction,
      moreLegalActions: () => this.#list(MOST_LEGAL_ACTIONS),
      redraw: () => this.#table.draw(),
    };
    this.#table.draw();
  }

  /** No move can be made without it, so whatever goes wrong, it is asked for until the turn is over. */
  async #firstPage() {
    for (let failures = 0; ; failures++) {
      try {
        return await this.#list(0);
      } catch (error) {
        if (failures > 0) this.trouble = error.message;
        this.#table.draw();
      }
      await new Promise((resolve) => setTimeout(resolve, backoffMs(failures)));
      if (this.#table.turn !== this) return null;
    }
  }

  async #list(pageSize) {
    const { legalActions } = await ask("ListLegalActions", { ...this.#request, pageSize });
    return legalActions?.actions ?? [];
  }

  async #send(text) {
    if (this.isSending) return;
    this.isSending = true;
    showProblem(null);
    this.#table.draw();
    try {
      // A signature may not answer a position before the seat's last, such as its coming back.
      const at = this.#table.turn === this ? this.#table.latest : this.#start;
      await this.#table.apply(spelt(this.#table, text), { at });
    } catch (error) {
      const isLate = error.reason === "STALE_STATE";
      showProblem(isLate ? new Error("The game moved on before your move arrived.") : error);
      this.isSending = false;
      this.#table.draw();
    }
  }
}
