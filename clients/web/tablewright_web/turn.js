// One turn of the viewer's seat: its legal actions, its hint and its move.

import { call } from "./api.js";
import { ask } from "./connection.js";
import { showProblem } from "./screen.js";

const MOST_LEGAL_ACTIONS = 1000;

export class Turn {
  /** What a game's `draw` is given, once the legal actions have come. */
  play = null;
  isSending = false;

  #table;
  #request;
  #moreLegalActions;

  /** Pauses and the like make no state stale, so one state serves for the whole turn. */
  constructor(table) {
    this.#table = table;
    this.#request = { state: table.latest.state, token: table.link.token };
    this.#begin().catch(showProblem);
  }

  async hint() {
    this.play.hint = await ask("SuggestAction", this.#request);
    this.#table.draw();
  }

  async #begin() {
    this.play = {
      legalActions: await this.#list(0),
      hint: null,
      send: (text) => this.#send(text),
      check: async (text) =>
        (await call("CheckAction", { ...this.#request, action: { text } })).legalAction,
      moreLegalActions: () => (this.#moreLegalActions ??= this.#list(MOST_LEGAL_ACTIONS)),
      redraw: () => this.#table.draw(),
    };
    this.#table.draw();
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
      await this.#table.apply(text, this.#request);
    } catch (error) {
      const isLate = error.reason === "STALE_STATE";
      showProblem(isLate ? new Error("The game moved on before your move arrived.") : error);
      this.isSending = false;
      this.#table.draw();
    }
  }
}
