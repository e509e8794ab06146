/** The driver in a page. Python writes what it hands out as a `download`, and reads a key as `text`. */

import { PlayerKey } from "tablewright-client";

import { answer, client, type Command, keepKey, keyOf, reconnect, textOf } from "./commands.js";

const PAGE = {
  connect({ address, tls, ...options }: Command) {
    reconnect(`${tls ? "https" : "http"}://${address}`, options);
  },

  save: async (command: Command) => ({ download: await textOf(command) }),

  save_public_keys: async () => ({ download: await client.publicKeysText() }),

  save_key: (command: Command) => ({ download: keyOf(command).text() }),

  load_key: async (command: Command) => keepKey(command, await PlayerKey.parse(command.text ?? "")),
};

Object.assign(globalThis, { answer: (line: string) => answer(line, PAGE) });
