/** What a Node.js program may rely on, though the classes share their code with a browser's. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import * as tablewright from "tablewright-client";
import { Client, Game, HostedGame, RefusalError } from "tablewright-client";
import { Reason } from "tablewright-client/v1";

const address = process.env.TABLEWRIGHT_SERVER;
const client = new Client(address);
after(() => {
  client.close();
});

test("every handle is a Game that saves, and the host's is a HostedGame too", async () => {
  const host: HostedGame = await client.createGame("pepper");
  const handles: Game[] = [
    host,
    await client.joinGame(host.id, host.tokens.spectator),
    await client.resumeGame(host.state, host.token),
    await client.createOpenGame("pepper"),
  ];
  assert.deepEqual(
    handles.map((each) => each.constructor),
    [HostedGame, Game, Game, Game],
  );
  assert.deepEqual([Client.name, Game.name, HostedGame.name], ["Client", "Game", "HostedGame"]);
  for (const each of handles) assert(each instanceof Game && "saveRecord" in each);
});

test("a subclass of Client overrides a method, and the others call its own", async (t) => {
  class Club extends Client {
    constructor(readonly room: string) {
      super(address, { tls: false });
    }

    override createGame(ruleset: string, options: tablewright.GameOptions = {}) {
      return super.createGame(ruleset, { ...options, players: [this.room, "Guest"] });
    }

    override publicKeys(): Promise<never> {
      return Promise.reject(new Error("The club keeps its keys."));
    }
  }
  const club = new Club("Attic");
  t.after(() => {
    club.close();
  });
  assert.deepEqual((await club.createGame("pepper")).setup?.players, ["Attic", "Guest"]);
  await assert.rejects(club.savePublicKeys("unwritten"), /keeps its keys/);
});

test("a subclass of an error has its own name", () => {
  class CheatingError extends RefusalError {}
  const error = new CheatingError("No.", tablewright.Status.ABORTED, Reason.UNSPECIFIED);
  assert.equal(error.name, "CheatingError");
});

test("a seed is the same as text or as UTF-8, and a number is no seed", async () => {
  const stateFrom = async (seed: string | Uint8Array) =>
    (await client.createOpenGame("pepper", { seed })).stateText();
  assert.equal(await stateFrom("Zoë"), await stateFrom(Buffer.from([0x5a, 0x6f, 0xc3, 0xab])));
  await assert.rejects(stateFrom(7 as never), TypeError);
});
