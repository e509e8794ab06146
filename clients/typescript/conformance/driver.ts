/** The driver that clients/conformance/README.md describes. */

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { status } from "@grpc/grpc-js";
import * as tablewright from "tablewright-client";
import * as v1 from "tablewright-client/v1";

/** The fields of all commands together. */
interface Command {
  do: keyof typeof COMMANDS;
  game: string;
  address: string;
  apiKey?: string;
  tls?: Record<string, string>;
  timeoutMs?: number;
  retryForMs?: number;
  request: JsonValue;
  gameId: string;
  token: string;
  state: JsonValue;
  text?: string;
  action: JsonValue;
  seat: number;
  note?: string;
  from?: number;
  kind: keyof typeof SAVERS & keyof typeof TEXTS;
  path: string;
}

const CLASSES = {
  invalid_request: tablewright.InvalidRequestError,
  illegal_action: tablewright.IllegalActionError,
  stale_state: tablewright.StaleStateError,
  unauthenticated: tablewright.UnauthenticatedError,
  permission_denied: tablewright.PermissionDeniedError,
  not_found: tablewright.NotFoundError,
  already_exists: tablewright.AlreadyExistsError,
  limit_exceeded: tablewright.LimitExceededError,
  data_loss: tablewright.DataLossError,
  unavailable: tablewright.UnavailableError,
  server_fault: tablewright.ServerFaultError,
};
const SAVERS = { record: "saveRecord", receipt: "saveReceipt", sheet: "saveSheet" } as const;
const TEXTS = { record: "recordText", receipt: "receiptText", state: "stateText" } as const;

let client = new tablewright.Client();
const games = new Map<string, tablewright.Game>();
const watches = new Map<string, AsyncGenerator<v1.Update, void>>();

function named<T>(all: Map<string, T>, name: string): T {
  const found = all.get(name);
  if (found === undefined) throw new Error(`Nothing is named "${name}".`);
  return found;
}

const gameOf = (command: Command) => named(games, command.game);
const tell = (update: v1.Update) => ({ update: toJson(v1.UpdateSchema, update) });

function keep({ game: name }: Command, game: tablewright.Game) {
  games.set(name, game);
  return tell(game.update);
}

const COMMANDS = {
  connect(command: Command) {
    client.close();
    games.clear();
    watches.clear();
    const files = Object.entries(command.tls ?? {});
    const pems = Object.fromEntries(files.map(([name, path]) => [name, readFileSync(path)]));
    client = new tablewright.Client(command.address, { ...command, tls: command.tls && pems });
  },

  async rulesets() {
    const rulesets = await client.rulesets();
    return { rulesets: rulesets.map((ruleset) => toJson(v1.RulesetSchema, ruleset)) };
  },

  async create(command: Command) {
    const { ruleset, open, ...options } = fromJson(v1.CreateGameRequestSchema, command.request);
    if (open) {
      const { chance, sheet } = open;
      const start = chance.case ? { sheet, [chance.case]: chance.value } : { sheet };
      return keep(command, await client.createOpenGame(ruleset, { ...options, ...start }));
    }
    const game = await client.createGame(ruleset, options);
    return {
      ...keep(command, game),
      gameId: game.id,
      tokens: toJson(v1.TokensSchema, game.tokens),
    };
  },

  async join(command: Command) {
    return keep(command, await client.joinGame(command.gameId, command.token));
  },

  async resume(command: Command) {
    const { text } = command;
    const state =
      text === undefined ? fromJson(v1.StateSchema, command.state) : tablewright.parseState(text);
    return keep(command, await client.resumeGame(state, command.token));
  },

  look(command: Command) {
    const { update, receipt } = gameOf(command);
    return { ...tell(update), receipt: receipt && toJson(v1.ReceiptSchema, receipt) };
  },

  async apply(command: Command) {
    const action = fromJson(v1.ActionSchema, command.action);
    const { seat, note } = command;
    const given = action.kind.case === "text" ? action.kind.value : action;
    return tell(await gameOf(command).apply(given, { seat, note }));
  },

  async view(command: Command) {
    return { view: toJson(v1.ViewSchema, await gameOf(command).viewOf(command.seat)) };
  },

  async legal_actions(command: Command) {
    const actions = [];
    for await (const action of gameOf(command).legalActions({ seat: command.seat })) {
      actions.push(toJson(v1.LegalActionSchema, action));
    }
    return { actions };
  },

  async suggest(command: Command) {
    const action = await gameOf(command).suggest({ seat: command.seat });
    return { action: toJson(v1.ActionSchema, action) };
  },

  async catch_up(command: Command) {
    return tell(await gameOf(command).catchUp());
  },

  watch(command: Command) {
    watches.set(command.game, gameOf(command).watch({ fromPosition: command.from }));
  },

  async next(command: Command) {
    const next = await named(watches, command.game).next();
    return next.done ? { done: true } : tell(next.value);
  },

  async unwatch(command: Command) {
    await named(watches, command.game).return();
  },

  async play(command: Command) {
    const game = gameOf(command);
    for await (const { turn } of game.watch()) {
      if (turn !== undefined && turn === game.seat) await game.apply(await game.suggest());
    }
    return tell(game.update);
  },

  async text(command: Command) {
    return { text: await gameOf(command)[TEXTS[command.kind]]() };
  },

  save: (command: Command) => gameOf(command)[SAVERS[command.kind]](command.path),

  save_public_keys: (command: Command) => client.savePublicKeys(command.path),
};

function describe(error: unknown) {
  if (!(error instanceof tablewright.TablewrightError)) {
    return { class: "other", message: String(error) };
  }
  return {
    class: Object.entries(CLASSES).find(([, Class]) => error instanceof Class)?.[0],
    status: status[error.code],
    reason: v1.Reason[error.reason],
    reasonName: error.reasonName,
    message: error.message,
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line) as Command;
  try {
    console.log(JSON.stringify((await COMMANDS[command.do](command)) ?? {}));
  } catch (error) {
    console.log(JSON.stringify({ error: describe(error) }));
  }
}
client.close();
