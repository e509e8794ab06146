// What the server says of a drafted play, before it is sent.

import { backoffMs } from "../../connection.js";
import { counted, quoted } from "../wording.js";

/** Any other failure says nothing of the play. */
const FAULTS_OF_A_PLAY = [
  "NOT_IN_ONE_LINE",
  "GAP_IN_PLAY",
  "NOT_A_MELD",
  "JOINS_SECTIONS",
  "OTHER_SECTION",
  "MUST_COVER_CENTRE",
  "NOT_CONNECTED",
];

export class Verdict {
  words = "Checking…";
  /** Null unless the play is known to be legal. */
  points = null;
  isRefused = false;

  #isDue = true;
  #failures = 0;

  constructor(text) {
    this.text = text;
  }

  /** Asks, if it is time to. `onNews` is called with any new words, and when it is time again. */
  async seek(play, onNews) {
    if (!this.#isDue) return;
    this.#isDue = false;
    try {
      this.points = (await play.check(this.text)).points ?? 0;
      this.words = `This play scores ${counted(this.points, "point")}.`;
    } catch ({ reason, message }) {
      this.isRefused = FAULTS_OF_A_PLAY.includes(reason);
      if (this.isRefused) {
        this.words = quoted(message.replace("send `done`", "end your turn"), true);
      } else {
        this.words = "This play could not be checked yet. You can still send it.";
        const again = () => {
          this.#isDue = true;
          onNews();
        };
        setTimeout(again, backoffMs(this.#failures++));
        if (this.#failures > 1) return;
      }
    }
    onNews(this.words);
  }
}
