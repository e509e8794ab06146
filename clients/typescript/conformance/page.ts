/** The driver in a page. What it saves it hands out as a `download`, for Python to write. */

import { answer, client, type Command, reconnect, textOf } from "./commands.js";

const PAGE = {
  connect({ address, tls, ...options }: Command) {
    reconnect(`${tls ? "https" : "http"}://${address}`, options);
  },

  save: async (command: Command) => ({ download: await textOf(command) }),

  save_public_keys: async () => ({ download: await client.publicKeysText() }),
};

Object.assign(globalThis, { answer: (line: string) => answer(line, PAGE) });
