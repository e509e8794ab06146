/** The driver that clients/conformance/README.md describes, in Node.js. */

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { PlayerKey } from "tablewright-client";

import { answer, client, type Command, gameOf, keepKey, keyOf, reconnect } from "./commands.js";

const SAVERS = { record: "saveRecord", receipt: "saveReceipt", sheet: "saveSheet" } as const;

const NODE = {
  connect(command: Command) {
    const files = Object.entries(command.tls ?? {});
    const pems = Object.fromEntries(files.map(([name, path]) => [name, readFileSync(path)]));
    reconnect(command.address, { ...command, tls: command.tls && pems });
  },

  save: (command: Command) =>
    gameOf(command)[SAVERS[command.kind as keyof typeof SAVERS]](command.path),

  save_public_keys: (command: Command) => client.savePublicKeys(command.path),

  save_key: (command: Command) => keyOf(command).save(command.path),

  load_key: async (command: Command) => keepKey(command, await PlayerKey.load(command.path)),
};

for await (const line of createInterface({ input: process.stdin })) {
  console.log(await answer(line, NODE));
}
client.close();
