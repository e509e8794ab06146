import type { CallOptions } from "../connection.js";
import { Game as GameWithoutFiles } from "../game.js";
import { type Hosting, withHosting } from "../hosted.js";
import { addReceipts, replaceFile } from "./files.js";

/** One caller's handle on a game. It carries the token, the state and the latest receipt. */
export class Game extends GameWithoutFiles {
  /** Saves the record, for `tablewright audit` and `tablewright replay`. */
  async saveRecord(path: string, options: CallOptions = {}): Promise<void> {
    await replaceFile(path, "record", await this.recordText(options));
  }

  /**
   * Saves the receipt, and any that this handle has signed, for `tablewright audit --receipt`.
   * Where players sign, the file also keeps the receipts that it has.
   */
  async saveReceipt(path: string): Promise<void> {
    const text = this.receiptText();
    await (this.roster ? addReceipts(path, text) : replaceFile(path, "receipt", text));
  }

  /** Saves the score sheet of an open game. */
  async saveSheet(path: string): Promise<void> {
    if (!this.sheet) throw new TypeError("Only a handle from createOpenGame has a score sheet.");
    await replaceFile(path, "sheet", this.sheet);
  }
}

interface Hosted extends Game, Hosting {}

/** A new refereed game, in the hands of its host. */
export class HostedGame extends withHosting<Hosted>(Game) {}
