/** What is this client's own. The conformance suite checks what it shares with the others. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { after, test, type TestContext } from "node:test";
import { inspect } from "node:util";

import { create } from "@bufbuild/protobuf";
import {
  Client,
  type GameOptions,
  ginnyO,
  IllegalActionError,
  pepper,
  RefusalError,
  StaleStateError,
} from "tablewright-client";
import {
  ActionSchema,
  Card,
  Ending,
  PepperBid,
  PepperTrump,
  PluginActionSchema,
  Reason,
} from "tablewright-client/v1";

const address = process.env.TABLEWRIGHT_SERVER;
assert(address, "Set TABLEWRIGHT_SERVER to the address of a server with Hearts.");
const client = new Client(address);
after(() => {
  client.close();
});

const PEPPER = `game pepper
players North South
dealer South
hand North JH JD AH KH AS 9C TH AD
hand South QH 9H KS QS AC KC QD TD`;

const GINNY_O = `game ginny-o
players North South
first North
rack North 7H 8H 9H 2C 5D KS JK
rack South TH JH 3C 4S 6D 9C QD
North draw 4D`;

/** A client whose server hangs up on it, and so retries until it is stopped. */
async function rebuffedClient(t: TestContext) {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const rebuffed = new Client(`127.0.0.1:${port}`, { retryForMs: Infinity });
  t.after(() => {
    rebuffed.close();
    server.close();
  });
  return { rebuffed, hasTried: once(server, "connection") };
}

function lastLines(sheet: string, count: number): string[] {
  return sheet.trimEnd().split("\n").slice(-count);
}

test("a handle tells the clocks, the deadline, the bots and a pause", async () => {
  const host = await client.createGame("pepper", { clock: { moveMs: 600_000, bankMs: 5000 } });
  assert.equal(host.deadlineMs, host.update.timeMs + 605_000n);
  assert.equal(host.clocks[3]?.bankMs, 5000n);
  await host.pause();
  await host.leave({ seat: 2 });
  assert.deepEqual([host.paused, host.deadlineMs, host.botSeats], [true, undefined, [2]]);
});

test("a table action at an older update is taken at the latest", async () => {
  const host = await client.createGame("pepper");
  const at = host.update;
  await host.pause();
  await host.resume();
  const again = await host.pause({ at });
  assert.deepEqual([again.position, host.paused, host.receipt?.position], [3, true, 3]);
});

test("a mistyped word or a fraction of a millisecond is named, and not sent", async () => {
  const typo = "Forfeit" as never;
  const refused = (options: GameOptions, message: RegExp) =>
    assert.rejects(client.createGame("pepper", options), { name: "TypeError", message });
  await refused({ clock: { moveMs: 1000, onTimeout: typo } }, /"botMoves" or "forfeit"/);
  await refused({ clock: { moveMs: 0.5 } }, /moveMs must be a whole number/);
  await assert.rejects(client.createGame("pepper", { bots: [{ seat: 1, level: typo }] }), {
    reasonName: "BAD_BOT",
    message: 'There is no level "Forfeit". Expected "quick" or "strong".',
  });
  await assert.rejects(client.listGames({ status: typo }).next(), /"running" or "finished"/);
});

test("Pepper's typed moves are those of the notation", async () => {
  const game = await client.createOpenGame("pepper", { sheet: PEPPER });
  await game.apply(pepper.bid(PepperBid.THREE));
  await game.apply(pepper.passTurn());
  await game.apply(pepper.trump(PepperTrump.HEARTS));
  await game.apply(pepper.play(Card.CARD_JD));
  const lines = ["North bid 3", "South pass", "North trump H", "North play JD"];
  assert.deepEqual(lastLines(game.sheet, 4), lines);
});

test("Ginny-O's typed moves are those of the notation", async () => {
  const game = await client.createOpenGame("ginny-o", { sheet: GINNY_O, seed: "any" });
  await game.apply(
    ginnyO.play(
      { square: "g8", card: Card.CARD_7H },
      { square: "h8", card: Card.CARD_8H },
      { square: "i8", card: Card.CARD_9H, joker: true },
    ),
  );
  assert.deepEqual(game.scores, [15, 0]);
  await assert.rejects(game.apply(ginnyO.passTurn()), { reason: Reason.CANNOT_PASS });
  await game.apply(ginnyO.exchange(Card.CARD_3C, Card.CARD_4S));
  assert.match(game.sheet, /^South exchange 3C 4S$/m);
});

test("done ends a turn of several plays", async () => {
  const sheet = GINNY_O.replace("first", "rule several_plays true\nfirst");
  const game = await client.createOpenGame("ginny-o", { sheet });
  assert.equal((await game.apply("play 7H@g8 8H@h8 9H@i8")).turn, 0);
  assert.equal((await game.apply(ginnyO.done())).turn, 1);
  assert.match(game.sheet, /^North done$/m);
});

test("a plug-in's data is a plain object, and its action can be built", async () => {
  const game = await client.createOpenGame("hearts");
  assert(game.view.game.case === "plugin");
  const { hands } = game.view.game.value.data as { hands: [string[]] };
  const value = create(PluginActionSchema, { verb: "pass", words: hands[0].slice(0, 3) });
  await game.apply(create(ActionSchema, { kind: { case: "plugin", value } }));
  assert.deepEqual(lastLines(game.sheet, 1), [`North pass ${value.words.join(" ")}`]);
});

test("a refusal is an error with the name of its class", async () => {
  const game = await client.createOpenGame("pepper", { sheet: PEPPER });
  await assert.rejects(game.apply("play JH"), (error) => {
    assert(error instanceof IllegalActionError && error instanceof RefusalError);
    assert.match(String(error), /^IllegalActionError: \w/);
    return true;
  });
});

test("a seat resigns, and the host aborts", async () => {
  const first = await client.createGame("pepper");
  assert.equal((await first.resign({ seat: 1 })).outcome?.resignedSeat, 1);
  const second = await client.createGame("pepper");
  assert.equal((await second.abort()).outcome?.ending, Ending.ABORTED);
});

test("table rules may be numbers and booleans", async () => {
  const tableRules = { target_score: 15, stick_the_dealer: true };
  const { view } = await client.createGame("pepper", { tableRules });
  assert(view.game.case === "pepper");
  assert.equal(view.game.value.rules?.targetScore, 15);
  assert.equal(view.game.value.rules.stickTheDealer, true);
});

test("the host gets the views of the seats that it names", async () => {
  const host = await client.createGame("pepper");
  const seats = [1, 3];
  const updates = [await host.apply("pass", { seats }), await host.catchUp({ seats })];
  await host.abort();
  for await (const update of host.watch({ seats, fromPosition: 0 })) updates.push(update);
  assert.deepEqual(
    updates.map(({ seatViews }) => seatViews.map(({ view }) => view?.seat)),
    Array(5).fill(seats),
  );
});

test("an action chosen for an earlier position is not taken at a later one", async () => {
  const host = await client.createGame("pepper");
  const at = host.update;
  await host.apply("bid 1");
  await assert.rejects(host.apply("pass", { at, note: "timed out" }), StaleStateError);
});

test("of two actions at once on an open handle, the sheet holds the one that stands", async () => {
  const game = await client.createOpenGame("pepper", { sheet: PEPPER });
  await Promise.all([game.apply("bid 1"), game.apply("bid 2")]);
  const copy = await client.createOpenGame("pepper", { sheet: game.sheet });
  assert.equal(copy.position, 1);
  assert.deepEqual(await copy.viewOf(0), await game.viewOf(0));
});

test("a signal ends a watch that is waiting, with its own reason", async () => {
  const host = await client.createGame("pepper");
  const controller = new AbortController();
  const watch = host.watch({ signal: controller.signal });
  await watch.next();
  const waiting = watch.next();
  controller.abort(new Error("Left the table."));
  await assert.rejects(waiting, /Left the table/);
});

test("a signal ends the retries of a call", async (t) => {
  const { rebuffed, hasTried } = await rebuffedClient(t);
  const controller = new AbortController();
  const call = rebuffed.rulesets({ signal: controller.signal });
  await hasTried;
  controller.abort();
  await assert.rejects(call, { name: "AbortError" });
});

test("an action whose signal is aborted already is not sent", async () => {
  const host = await client.createGame("pepper");
  await assert.rejects(host.abort({ signal: AbortSignal.abort() }), { name: "AbortError" });
  assert.equal((await host.catchUp()).position, 0);
});

test("closing the client ends its watches and its retries", async (t) => {
  const closing = new Client(address);
  const watch = (await closing.createGame("pepper")).watch();
  await watch.next();
  const waiting = watch.next();
  closing.close();
  await assert.rejects(waiting, /closed/);
  await assert.rejects(closing.rulesets(), /closed/);

  const { rebuffed, hasTried } = await rebuffedClient(t);
  const call = rebuffed.rulesets();
  await hasTried;
  rebuffed.close();
  await assert.rejects(call, /closed/);
});

test("a request that cannot be encoded fails at once", async () => {
  const game = await client.createOpenGame("pepper");
  await assert.rejects(game.apply("pass", { seat: 0.5 }), /int32/);
});

test("what belongs to the other kind of game says so", async () => {
  const open = await client.createOpenGame("pepper");
  assert.throws(() => open.watch(), /open game/);
  await assert.rejects(open.catchUp(), /open game/);
  await assert.rejects(open.saveReceipt("unwritten"), /open game/);
  const resumed = await client.resumeGame(open.state);
  await resumed.apply("pass");
  await assert.rejects(resumed.apply("pass", { at: open.update }), /resumeGame/);
  await assert.rejects(resumed.saveSheet("unwritten"), /createOpenGame/);
});

test("bad settings are refused, and an API key is never quoted", () => {
  assert.throws(() => new Client(address, { timeoutMs: 0 }), /timeoutMs/);
  assert.throws(() => new Client(address, { retryForMs: NaN }), /retryForMs/);
  assert.throws(
    () => new Client(address, { apiKey: "sésame" }),
    (error) => /API key/.test(String(error)) && !String(error).includes("same"),
  );
});

test("printing a handle shows no token", async () => {
  const host = await client.createGame("pepper");
  const printed = inspect(host, { depth: Infinity }) + JSON.stringify(host);
  assert.match(printed, /pepper/);
  for (const token of [host.token, ...host.tokens.seats]) assert(!printed.includes(token));
});
