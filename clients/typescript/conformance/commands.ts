/** The commands of clients/conformance/README.md that are the same in Node.js and in a page. */

import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";
import * as tablewright from "tablewright-client";
import * as v1 from "tablewright-client/v1";

/** The fields of all commands together. */
export interface Command {
  do: keyof typeof COMMANDS | keyof Platform;
  game: string;
  games: string[];
  feed: string;
  key: string;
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
  level?: JsonValue;
  ms: number;
  include?: tablewright.UpdateOptions;
  from?: number;
  kind: "record" | "receipt" | "sheet" | "state";
  path: string;
}

/** The commands that each driver has in its own way. */
type Platform = Record<
  "connect" | "save" | "save_public_keys" | "save_key" | "load_key",
  (command: Command) => unknown
>;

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
const TEXTS = {
  record: (game: tablewright.Game) => game.recordText(),
  receipt: (game: tablewright.Game) => game.receiptText(),
  sheet: (game: tablewright.Game) => game.sheet,
  state: (game: tablewright.Game) => game.stateText(),
};

export let client = new tablewright.Client();
const games = new Map<string, tablewright.Game>();
const keys = new Map<string, tablewright.PlayerKey>();
const watches = new Map<string, AsyncGenerator<v1.Update, void>>();
const feeds = new Map<string, AsyncGenerator<v1.WatchGamesResponse, void>>();

function named<T>(all: Map<string, T>, name: string): T {
  const found = all.get(name);
  if (found === undefined) throw new Error(`Nothing is named "${name}".`);
  return found;
}

export function reconnect(address: string, options: tablewright.ClientOptions): void {
  client.close();
  games.clear();
  watches.clear();
  feeds.clear();
  client = new tablewright.Client(address, options);
}

export const gameOf = (command: Command) => named(games, command.game);
export const keyOf = (command: Command) => named(keys, command.key);
export const textOf = async (command: Command) => TEXTS[command.kind](gameOf(command));
const tell = (update: v1.Update) => ({ update: toJson(v1.UpdateSchema, update) });

function keep({ game: name }: Pick<Command, "game">, game: tablewright.Game) {
  games.set(name, game);
  return { ...tell(game.update), sides: game.sides };
}

export function keepKey({ key: name }: Command, key: tablewright.PlayerKey) {
  keys.set(name, key);
  return { publicKey: base64Encode(key.publicKey) };
}

function actionOf(command: Command) {
  const action = fromJson(v1.ActionSchema, command.action);
  return action.kind.case === "text" ? action.kind.value : action;
}

function tokensOf(game: tablewright.Game) {
  return game instanceof tablewright.HostedGame ? toJson(v1.TokensSchema, game.tokens) : undefined;
}

function clockOf(clock: v1.Clock): tablewright.ClockOptions {
  return {
    moveMs: Number(clock.moveMs),
    bankMs: Number(clock.bankMs),
    incrementMs: Number(clock.incrementMs),
    onTimeout: clock.onTimeout === v1.OnTimeout.FORFEIT ? "forfeit" : undefined,
  };
}

/** A number that the enum lacks stands for a word that the client lacks. */
function levelOf(level: v1.BotLevel) {
  const word = level in v1.BotLevel ? v1.BotLevel[level].toLowerCase() : String(level);
  return level ? (word as tablewright.Level) : undefined;
}

function botOf({ seat, level }: v1.Bot) {
  return level ? { seat, level: levelOf(level) } : seat;
}

function newGameOf({ clock, bots, hints, include, ...rest }: v1.CreateGameRequest) {
  return {
    ...rest,
    ...include,
    clock: clock && clockOf(clock),
    bots: bots.map(botOf),
    hints: ([undefined, "none", "quick", "any"] as const)[hints],
  };
}

function keepHost(name: string, game: tablewright.HostedGame) {
  return { ...keep({ game: name }, game), gameId: game.id, tokens: tokensOf(game) };
}

const COMMANDS = {
  async rulesets() {
    const rulesets = await client.rulesets();
    return { rulesets: rulesets.map((ruleset) => toJson(v1.RulesetSchema, ruleset)) };
  },

  async create(command: Command) {
    const request = fromJson(v1.CreateGameRequestSchema, command.request);
    const { ruleset, open, ...options } = newGameOf(request);
    if (open) {
      const { chance, sheet } = open;
      const start = chance.case ? { sheet, [chance.case]: chance.value } : { sheet };
      return keep(command, await client.createOpenGame(ruleset, { ...options, ...start }));
    }
    return keepHost(command.game, await client.createGame(ruleset, options));
  },

  async create_games(command: Command) {
    const { requests, ...options } = fromJson(v1.CreateGamesRequestSchema, command.request);
    const hosts = await client.createGames(requests.map(newGameOf), options);
    const created = hosts.flatMap((host, index) => {
      const name = command.games[index];
      return name === undefined ? [] : [keepHost(name, host)];
    });
    return { created, gameIds: hosts.map((host) => host.id), round: hosts.at(-1)?.setup?.round };
  },

  async join(command: Command) {
    return keep(command, await client.joinGame(command.gameId, command.token, command.include));
  },

  new_key: async (command: Command) => keepKey(command, await tablewright.PlayerKey.generate()),

  async sit(command: Command) {
    const { gameId, token, include } = command;
    return keep(command, await client.sit(gameId, token, keyOf(command), include));
  },

  async resume(command: Command) {
    const { text } = command;
    const state =
      text === undefined ? fromJson(v1.StateSchema, command.state) : tablewright.parseState(text);
    return keep(command, await client.resumeGame(state, command.token));
  },

  look(command: Command) {
    const game = gameOf(command);
    const { update, mayMove, timeLeftMs, sides } = game;
    const receipt = game.receipt && toJson(v1.ReceiptSchema, game.receipt);
    return { ...tell(update), mayMove, timeLeftMs, receipt, sides, tokens: tokensOf(game) };
  },

  async apply(command: Command) {
    const { seat, note, include } = command;
    return tell(await gameOf(command).apply(actionOf(command), { seat, note, ...include }));
  },

  async check(command: Command) {
    const legalAction = await gameOf(command).check(actionOf(command), { seat: command.seat });
    return { legalAction: toJson(v1.LegalActionSchema, legalAction) };
  },

  async relay(command: Command) {
    const game = gameOf(command);
    if (!(game instanceof tablewright.HostedGame)) throw new Error("Only a HostedGame relays.");
    return tell(await game.relay(command.seat, actionOf(command), command.include));
  },

  leave: (command: Command) => gameOf(command).leave({ seat: command.seat }).then(tell),

  come_back: (command: Command) => gameOf(command).comeBack({ seat: command.seat }).then(tell),

  pause: (command: Command) => gameOf(command).pause().then(tell),

  resume_play: (command: Command) => gameOf(command).resume().then(tell),

  give_time: (command: Command) => gameOf(command).giveTime(command.seat, command.ms).then(tell),

  async replace_token(command: Command) {
    return { token: await gameOf(command).replaceToken(command.seat) };
  },

  async replace_host_token(command: Command) {
    return { token: await gameOf(command).replaceToken("host") };
  },

  async list_games(command: Command) {
    const request = fromJson(v1.ListGamesRequestSchema, command.request);
    const status = ([undefined, "running", "finished"] as const)[request.status];
    const games = [];
    for await (const game of client.listGames({ ...request, status })) {
      games.push(toJson(v1.GameSummarySchema, game));
    }
    return { games };
  },

  watch_games(command: Command) {
    const request = fromJson(v1.WatchGamesRequestSchema, command.request);
    feeds.set(command.feed, client.watchGames(request));
  },

  async next_game(command: Command) {
    const next = await named(feeds, command.feed).next();
    return next.done ? { done: true } : { reply: toJson(v1.WatchGamesResponseSchema, next.value) };
  },

  async unwatch_games(command: Command) {
    await named(feeds, command.feed).return();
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
    const { level } = fromJson(v1.SuggestActionRequestSchema, { level: command.level ?? null });
    const action = await gameOf(command).suggest({ seat: command.seat, level: levelOf(level) });
    return { action: toJson(v1.ActionSchema, action) };
  },

  async catch_up(command: Command) {
    return tell(await gameOf(command).catchUp(command.include));
  },

  watch(command: Command) {
    const options = { fromPosition: command.from, ...command.include };
    watches.set(command.game, gameOf(command).watch(options));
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
    const watch = game.watch();
    while (!(await watch.next()).done) {
      if (game.mayMove) await game.apply(await game.suggest());
    }
    return tell(game.update);
  },

  async text(command: Command) {
    return { text: await textOf(command) };
  },
};

function describe(error: unknown) {
  if (!(error instanceof tablewright.TablewrightError)) {
    return { class: "other", message: String(error) };
  }
  return {
    class: Object.entries(CLASSES).find(([, Class]) => error instanceof Class)?.[0],
    status: tablewright.Status[error.code],
    reason: v1.Reason[error.reason],
    reasonName: error.reasonName,
    message: error.message,
  };
}

/** The line that answers a line. */
export async function answer(line: string, platform: Platform): Promise<string> {
  const command = JSON.parse(line) as Command;
  try {
    return JSON.stringify((await { ...COMMANDS, ...platform }[command.do](command)) ?? {});
  } catch (error) {
    return JSON.stringify({ error: describe(error) });
  }
}
