/** Signing against a real server, and against a scripted one for the vectors and for crooked rosters. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test, type TestContext } from "node:test";
import { promisify } from "node:util";

import {
  create,
  type DescMessage,
  fromBinary,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";
import { Client, type Game, pepper, PlayerKey, UnavailableError } from "tablewright-client";
import * as v1 from "tablewright-client/v1";

const client = new Client(process.env.TABLEWRIGHT_SERVER);
after(() => {
  client.close();
});

const PAGE = readFileSync(process.env.RECORDS_PAGE ?? "", "utf8");
const VALUES = new Map(
  Array.from(PAGE.matchAll(/^\| ([^|]+) \| `([0-9a-f]{64,})` \|$/gm), ([, name, hex]) => [
    name,
    hex,
  ]),
);
const vector = (name: string) =>
  Uint8Array.from(Buffer.from(VALUES.get(name) ?? assert.fail(name), "hex"));
const filled = (byte: number) => new Uint8Array(32).fill(byte);
const GAME_ID = "00112233445566778899aabbccddeeff";
const KEY = await PlayerKey.parse(/\{"format": "tablewright-player-key".*/.exec(PAGE)?.[0] ?? "");
const CROOKED = { name: "DataLossError", reason: v1.Reason.LOG_LOST_ENTRIES };

function signedPositions(game: Game): number[] {
  return Array.from(game.receiptText().matchAll(/"position": (\d+)/g), ([, at]) => Number(at));
}

/** The table of the vectors, whose roster has closed unless a `change` says otherwise. */
function updateAt(position: number, change?: (roster: v1.Roster, update: v1.Update) => void) {
  const promises = [1, 2].map((seat) => ({
    publicKey: vector(`seat ${seat}, public key`),
    cutHash: vector(`seat ${seat}, \`cut_hash\``),
  }));
  const roster = create(v1.RosterSchema, { places: [{}, ...promises], closed: true });
  const update = create(v1.UpdateSchema, {
    position,
    commitment: vector("commitment"),
    state: { kind: { case: "sealed", value: Uint8Array.of(position) } },
    receipt: { gameId: GAME_ID, position, digest: filled(0xdd) },
    view: { seat: 1 },
    roster,
  });
  change?.(roster, update);
  return update;
}

const placeIn = (roster: v1.Roster, seat: number) => roster.places[seat] ?? assert.fail();
const stillOpen = (roster: v1.Roster) => (roster.closed = false);
const withOtherCut = (roster: v1.Roster) => (placeIn(roster, 2).cutHash = filled(9));

/** A server that shows what the test sets, and notes what it is sent. The client's first cut is the vectors'. */
async function scripted(t: TestContext, shown: v1.Update) {
  const table = {
    shown,
    streamed: shown,
    namedKeys: [] as Uint8Array[],
    failures: { sit: 0, apply: 0 },
    sittings: [] as v1.SitRequest[],
    applied: [] as v1.ApplyRequest[],
  };
  const server = new grpc.Server();
  function serve<In extends DescMessage, Out extends DescMessage>(
    method: { name: string; input: In; output: Out },
    reply: (request: MessageShape<In>) => MessageShape<Out> | undefined,
  ) {
    const handler = (call: grpc.ServerWritableStream<MessageShape<In>, MessageShape<Out>>) => {
      const message = reply(call.request);
      if (!message) call.emit("error", { code: grpc.status.UNAVAILABLE });
      else if (method.name === "WatchGame") call.write(message);
      else call.write(message, () => call.end());
    };
    server.register(
      `/${v1.RefereeService.typeName}/${method.name}`,
      handler,
      (message: MessageShape<Out>) => Buffer.from(toBinary(method.output, message)),
      (bytes) => fromBinary(method.input, Uint8Array.from(bytes)),
      "serverStream",
    );
  }
  const { getGame, watchGame, sit, apply } = v1.RefereeService.method;
  serve(getGame, () => {
    const setup = { players: ["Bot", "Ann", "Bo"], playerKeys: table.namedKeys };
    return create(getGame.output, { update: table.shown, setup, seat: 1 });
  });
  serve(watchGame, () => create(watchGame.output, { update: table.streamed }));
  serve(sit, (request) => {
    table.sittings.push(request);
    return table.failures.sit-- > 0 ? undefined : create(sit.output, { token: "real" });
  });
  serve(apply, (request) => {
    table.applied.push(request);
    return table.failures.apply-- > 0 ? undefined : create(apply.output, { update: table.shown });
  });
  const bind = promisify(server.bindAsync.bind(server));
  const port = await bind("127.0.0.1:0", grpc.ServerCredentials.createInsecure());
  const player = new Client(`127.0.0.1:${port}`, { retryForMs: 0 });
  t.after(() => {
    player.close();
    server.forceShutdown();
  });
  t.mock.method(crypto, "getRandomValues", () => filled(0xc1), { times: 1 });
  return Object.assign(table, { sit: () => player.sit(GAME_ID, "an-invitation", KEY) });
}

test("it signs the vectors of docs/records.md", async (t) => {
  const table = await scripted(t, updateAt(2));
  const game = await table.sit();
  await game.apply("bid 3");
  await game.apply(pepper.bid(v1.PepperBid.THREE));
  assert(PAGE.includes(`fingerprint is \`${KEY.fingerprint}\``));
  const [sitting] = table.sittings;
  assert.deepEqual(
    [sitting?.claim, sitting?.signature, ...table.applied.map((each) => each.signature)],
    ["`claim`", "`sitting`", "`cutting`", "`action`, as text", "`action`, typed"].map((name) =>
      vector(`signature of the ${name}`),
    ),
  );
});

type Change = Parameters<typeof updateAt>[1];

const FAILED_CHECKS: Record<string, Change> = {
  "another commitment": (_, update) => (update.commitment = filled(9)),
  "too few places": (roster) => roster.places.pop(),
  "another key in its seat": (roster) => (placeIn(roster, 1).publicKey = filled(9)),
  "another key in a named seat": (roster) => (placeIn(roster, 2).publicKey = filled(9)),
  "a short hash": (roster) => (placeIn(roster, 2).cutHash = Uint8Array.of(9)),
};

for (const [name, change] of Object.entries(FAILED_CHECKS)) {
  test(`it stops for good at a roster with ${name}, and keeps its proof`, async (t) => {
    const table = await scripted(t, updateAt(1, stillOpen));
    table.namedKeys = [new Uint8Array(), new Uint8Array(), vector("seat 2, public key")];
    const game = await table.sit();
    const receipts = game.receiptText();
    for (table.shown of [updateAt(2, change), updateAt(2)]) {
      await assert.rejects(game.catchUp(), CROOKED);
    }
    await assert.rejects(game.resign(), CROOKED);
    assert.deepEqual([game.position, game.receiptText(), table.applied], [1, receipts, []]);
  });
}

test("no cut is sent if a catch-up is shown a second roster while a watch signs for the first", async (t) => {
  const table = await scripted(t, updateAt(1, stillOpen));
  const game = await table.sit();
  const sign = crypto.subtle.sign.bind(crypto.subtle);
  const slowSign = async (...request: Parameters<typeof sign>) => {
    table.shown = updateAt(3, withOtherCut);
    await assert.rejects(game.catchUp(), CROOKED);
    return sign(...request);
  };
  table.streamed = updateAt(2);
  t.mock.method(crypto.subtle, "sign", slowSign, { times: 1 });
  await assert.rejects(game.watch().next(), CROOKED);
  assert(!table.applied.length);
});

const GOINGS_BACK: Record<string, Change[]> = {
  "another roster": [withOtherCut],
  "a roster that has opened again": [stillOpen],
  "a deal that is taken back": [(roster) => (roster.dealt = true), undefined],
};

for (const [name, changes] of Object.entries(GOINGS_BACK)) {
  test(`a cut that has failed is sent again, but not for ${name}`, async (t) => {
    const table = await scripted(t, updateAt(2));
    table.failures.apply = Infinity;
    const game = await table.sit();
    await assert.rejects(game.catchUp(), UnavailableError);
    await assert.rejects(async () => {
      for (const change of changes) {
        table.shown = updateAt(game.position + 1, change);
        await game.catchUp();
      }
    }, CROOKED);
    assert.equal(table.applied.length, 2);
  });
}

test("a watch sends a cut again until it is in, though no update comes", async (t) => {
  const table = await scripted(t, updateAt(2));
  table.failures.apply = 2;
  const game = await table.sit();
  table.shown = table.streamed = updateAt(3, (roster) => (placeIn(roster, 1).hasCut = true));
  assert.equal((await game.watch({ fromPosition: 3 }).next()).value?.position, 3);
  assert.equal(table.applied.length, 3);
});

test("a sitting whose outcome is unknown is repeated with the same cut", async (t) => {
  const table = await scripted(t, updateAt(1, stillOpen));
  table.failures.sit = 1;
  await assert.rejects(table.sit(), UnavailableError);
  await table.sit();
  await table.sit();
  const [failed, repeated, fresh] = table.sittings.map((each) => each.cutHash);
  assert.deepEqual(repeated, failed);
  assert.notDeepEqual(fresh, failed);
});

test("what is signed is what is sent, though the handle and the action change meanwhile", async (t) => {
  const host = await client.createGame("pepper", { playerCount: 2, playersSign: true });
  const players = [];
  for (const token of host.tokens.seats)
    players.push(await client.sit(host.id, token, await PlayerKey.generate()));
  for (const player of [...players, ...players]) await player.catchUp();
  const mover = players.find((player) => player.mayMove) ?? assert.fail();
  const dealt = mover.position;
  const bid = pepper.bid(v1.PepperBid.THREE);
  const sign = crypto.subtle.sign.bind(crypto.subtle);
  const slowSign = async (...request: Parameters<typeof sign>) => {
    bid.kind = { case: "text", value: "pass" };
    await host.pause();
    await host.resume();
    await mover.catchUp();
    return sign(...request);
  };
  t.mock.method(crypto.subtle, "sign", slowSign, { times: 1 });
  await mover.apply(bid); // The server checks the signature.
  assert.deepEqual(signedPositions(mover).slice(-2), [dealt, dealt + 3]);
});

test("a key in the wrong form is refused before any call", async () => {
  const key = PlayerKey.generate();
  await assert.rejects(client.sit(GAME_ID, "", key as never), /must be a PlayerKey/);
  const playerKeys = [(await key) as never];
  await assert.rejects(client.createGame("pepper", { playerKeys }), /bytes of a publicKey/);
});
