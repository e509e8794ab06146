import { readFile } from "node:fs/promises";

import { PlayerKey as KeyWithoutFiles } from "../keys.js";
import { saveSecret } from "./files.js";

/** What a player signs with. One key serves for any number of games. Only `text` shows its secret. */
export class PlayerKey extends KeyWithoutFiles {
  /** Reads a key that any client has saved. */
  static async load(path: string): Promise<PlayerKey> {
    try {
      return await this.parse(decode(await readFile(path)));
    } catch (cause) {
      throw new Error(`Cannot load ${path}: ${(cause as Error).message}`, { cause });
    }
  }

  /** Saves the key for its owner's eyes only. It replaces no file that holds anything else. */
  async save(path: string): Promise<void> {
    const isThisKey = async () => {
      const saved = await PlayerKey.load(path).catch(() => undefined);
      return saved?.text() === this.text();
    };
    await saveSecret(path, this.text(), isThisKey);
  }
}

/** Windows PowerShell writes UTF-16. */
function decode(bytes: Buffer): string {
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
}
