import { type CallOptions, type Connection, present } from "./connection.js";
import { cutOff } from "./failures.js";
import { type Game as AnyGame, type GameParts, newRequestId } from "./game.js";
import type { PlayerKey } from "./keys.js";
import { includeOf, type UpdateOptions } from "./options.js";
import { publicKeysFile } from "./proofs.js";
import { Sittings } from "./sitting.js";
import {
  botMessage,
  type BotOptions,
  chosen,
  clockMessage,
  type ClockOptions,
  type Hints,
  hintsNumber,
  int64,
  namedKey,
} from "./tables.js";
import {
  type CreateGameResponse,
  GameStatus,
  type GameSummary,
  type OpenStart,
  type PublicKey,
  RefereeService,
  type Ruleset,
  type Script,
  type State,
  type Tokens,
  type WatchGamesResponse,
} from "./v1.js";

const { method } = RefereeService;
const STATUSES = { running: GameStatus.RUNNING, finished: GameStatus.FINISHED };

export interface TableOptions extends UpdateOptions {
  /** The players' names in seat order. */
  players?: string[] | undefined;
  /** The number of players, if their names do not matter. With neither, the game's default. */
  playerCount?: number | undefined;
  /** Such as `{ target_score: 15 }`. `Client.rulesets` lists them. */
  tableRules?: Record<string, string | number | boolean> | undefined;
}

export interface GameOptions extends TableOptions {
  /** Such as `{ moveMs: 30_000 }`. By default there is none. */
  clock?: ClockOptions | undefined;
  /** The seats that the server plays, such as `[1, 2, { seat: 3, level: "quick" }]`. */
  bots?: (number | BotOptions)[] | undefined;
  /** Whether no clock runs and nobody moves until the host calls `resume`. */
  startPaused?: boolean | undefined;
  /** Whether each person sits down with a key, helps to shuffle, and signs each action. */
  playersSign?: boolean | undefined;
  /** By seat, the `publicKey` that alone may sit there, or `undefined` for a seat that is open. */
  playerKeys?: (Uint8Array | undefined)[] | undefined;
  /** By default `"none"` if players sign, and otherwise `"any"`. */
  hints?: Hints | undefined;
  /** To search the log by, such as `{ room: "7" }`. */
  labels?: Record<string, string> | undefined;
  /** A public name for a set of games, which the ledger can then show to be complete. */
  event?: string | undefined;
  /** The same id gives the same game and tokens again, so keep it secret. By default a new one. */
  requestId?: string | undefined;
}

/** One of the games of `Client.createGames`. */
export interface NewGame extends Omit<GameOptions, "requestId" | "signal"> {
  ruleset: string;
}

export interface GamesOptions extends Pick<GameOptions, "requestId" | "signal"> {
  /**
   * Whether they are a round: two or more with the same ruleset, table rules and number of players.
   * Until all have ended, none gives its record, and spectators get no view.
   */
  sameDeals?: boolean | undefined;
}

export interface OpenGameOptions extends TableOptions {
  /** The same seed and actions always give the same game. By default the server picks one. */
  seed?: string | Uint8Array | undefined;
  /** Deals and draws given in advance, in place of a seed. */
  script?: Script | undefined;
  /** A score sheet to go on from. It gives the players and the table rules. */
  sheet?: string | undefined;
}

/** A game is listed if it passes every filter that is given. */
export interface ListOptions extends CallOptions {
  ruleset?: string | undefined;
  status?: keyof typeof STATUSES | undefined;
  /** The name of one of its players, letter case aside. */
  player?: string | undefined;
  /** It must have all of these. */
  labels?: Record<string, string> | undefined;
  /** Created at this time or later, as `Date.now()` counts. */
  createdFromMs?: number | bigint | undefined;
  /** Created before this time. */
  createdBeforeMs?: number | bigint | undefined;
  /** The most games to fetch with one call. */
  pageSize?: number | undefined;
}

/** A game is told of if it passes every filter that is given. */
export interface WatchGamesOptions extends Pick<ListOptions, "ruleset" | "labels" | "signal"> {
  /** The `place` of the last reply that you dealt with. By default, the ledger's beginning. */
  after?: string | undefined;
  event?: string | undefined;
}

/** @internal */
export interface Handles<Game, HostedGame> {
  Game: new (parts: GameParts) => Game;
  HostedGame: new (parts: GameParts, tokens: Tokens) => HostedGame;
}

/** All of a `Client` but what its platform gives: the transport, and the classes of its handles. */
export abstract class BaseClient<Game extends AnyGame, HostedGame> {
  readonly #connection: Connection;
  readonly #handles: Handles<Game, HostedGame>;
  readonly #sittings: Sittings;

  /** @internal */
  constructor(connection: Connection, handles: Handles<Game, HostedGame>) {
    this.#connection = connection;
    this.#handles = handles;
    this.#sittings = new Sittings(connection);
  }

  /** The games that the server referees, with their table rules and how to play. */
  async rulesets(options: CallOptions = {}): Promise<Ruleset[]> {
    return (await this.#connection.call(method.listRulesets, {}, options)).rulesets;
  }

  /** Starts a refereed game of `"pepper"` or `"ginny-o"`. */
  async createGame(ruleset: string, options: GameOptions = {}): Promise<HostedGame> {
    // An empty id would let a retry create a second game.
    const request = {
      ...refereed(ruleset, options),
      requestId: options.requestId || newRequestId(),
    };
    return this.#hosted(await this.#connection.call(method.createGame, request, options));
  }

  /** Starts up to 256 refereed games, all or none. */
  async createGames(games: readonly NewGame[], options: GamesOptions = {}): Promise<HostedGame[]> {
    const request = {
      // The server refuses a game's own id. To drop it would leave a repeat unguarded.
      requests: games.map((game) => refereed(game.ruleset, game)),
      sameDeals: options.sameDeals ?? false,
      requestId: options.requestId || newRequestId(),
    };
    const reply = await this.#connection.call(method.createGames, request, options);
    return reply.games.map((created) => this.#hosted(created));
  }

  /** Starts an open game: nothing is hidden, nothing is logged, and anyone may act. */
  async createOpenGame(ruleset: string, options: OpenGameOptions = {}): Promise<Game> {
    const connection = this.#connection;
    const request = {
      ...table(ruleset, options),
      open: { chance: chanceOf(options), sheet: options.sheet ?? "" },
      include: { ...includeOf(options), sheetLines: true },
    };
    const { update, setup, sides } = await connection.call(method.createGame, request, options);
    return new this.#handles.Game({ connection, update: present(update), setup, sides });
  }

  /** A handle on a refereed game, at its latest position. */
  async joinGame(gameId: string, token: string, options: UpdateOptions = {}): Promise<Game> {
    const connection = this.#connection;
    const request = { gameId, token, include: includeOf(options) };
    const { update, setup, sides, nowMs } = await connection.call(method.getGame, request, options);
    return new this.#handles.Game({
      connection,
      update: present(update),
      token,
      setup,
      sides,
      nowMs,
    });
  }

  /**
   * Takes a seat at a table where players sign, or returns to one that the key holds. The handle signs
   * what it applies, and cuts as it watches or catches up. Until the deal, only it has the cut.
   * In a round, nobody cuts.
   * In an event, it throws `DataLossError` unless the server shows the game's start in the ledger.
   */
  async sit(
    gameId: string,
    token: string,
    key: PlayerKey,
    options: UpdateOptions = {},
  ): Promise<Game> {
    const game = new this.#handles.Game(await this.#sittings.sit(gameId, token, key, options));
    // To fail now would lose the cut. The next watch or catch-up sends it again, and tells any error.
    await game.cutIfDue(options).catch(() => undefined);
    return game;
  }

  /** A handle at a state that was stored or built. A refereed game's needs a token. */
  async resumeGame(state: State, token = "", options: CallOptions = {}): Promise<Game> {
    const connection = this.#connection;
    const { update, nowMs } = await connection.call(method.getView, { state, token }, options);
    return new this.#handles.Game({ connection, update: present(update), token, nowMs });
  }

  /**
   * Refereed games, newest first. Pages are fetched as they are needed. A server with API keys lists
   * only the games made under the name of this client's key.
   */
  async *listGames(options: ListOptions = {}): AsyncGenerator<GameSummary, void> {
    const request = { ...filters(options), pageToken: "" };
    do {
      const page = await this.#connection.call(method.listGames, request, options);
      yield* page.games;
      request.pageToken = page.nextPageToken;
    } while (request.pageToken);
  }

  /**
   * Each start and each end of the games that `listGames` would list, once and in order. It resumes
   * after a lost connection and never ends, so leave the loop or abort `signal` to stop.
   */
  watchGames(options: WatchGamesOptions = {}): AsyncGenerator<WatchGamesResponse, void> {
    const connection = this.#connection;
    const { after = "", event = "", ruleset = "", labels } = options;
    const request = { after, event, ruleset, labels: { ...labels } };
    return connection.follow(options, async function* (signal) {
      for await (const reply of connection.stream(method.watchGames, request, signal)) {
        request.after = reply.place;
        if (reply.game) yield reply;
      }
      throw cutOff();
    });
  }

  /** Every key that has signed in the server's log. */
  async publicKeys(options: CallOptions = {}): Promise<PublicKey[]> {
    return (await this.#connection.call(method.getPublicKeys, {}, options)).keys;
  }

  /** Those keys, as the text of the file that `tablewright audit --public-key` reads. */
  async publicKeysText(options: CallOptions = {}): Promise<string> {
    return publicKeysFile(await this.publicKeys(options));
  }

  /** Cancels the calls and watches under way, and closes the connection. */
  close(): void {
    this.#connection.close();
  }

  #hosted({ update, tokens, setup, sides }: CreateGameResponse): HostedGame {
    const parts = { connection: this.#connection, update: present(update), setup, sides };
    return new this.#handles.HostedGame(parts, present(tokens));
  }
}

function refereed(ruleset: string, options: GameOptions) {
  const { clock, bots = [], startPaused = false, labels = {}, requestId = "" } = options;
  return {
    ...table(ruleset, options),
    clock: clock && clockMessage(clock),
    bots: bots.map(botMessage),
    startPaused,
    playersSign: options.playersSign ?? false,
    playerKeys: Array.from(options.playerKeys ?? [], namedKey),
    hints: hintsNumber(options.hints),
    include: includeOf(options),
    labels,
    event: options.event ?? "",
    requestId,
  };
}

function table(ruleset: string, { players = [], playerCount = 0, tableRules = {} }: TableOptions) {
  const rules = Object.entries(tableRules).map(([name, value]) => [name, String(value)] as const);
  return { ruleset, players, playerCount, tableRules: Object.fromEntries(rules) };
}

function filters(options: ListOptions) {
  const { ruleset = "", status, player = "", labels = {}, pageSize = 0 } = options;
  const time = (name: "createdFromMs" | "createdBeforeMs") =>
    options[name] === undefined ? undefined : int64(name, options[name]);
  return {
    ruleset,
    status: status === undefined ? GameStatus.UNSPECIFIED : chosen("status", status, STATUSES),
    player,
    labels,
    createdFromMs: time("createdFromMs"),
    createdBeforeMs: time("createdBeforeMs"),
    pageSize,
  };
}

function chanceOf({ seed, script }: OpenGameOptions): OpenStart["chance"] {
  if (seed !== undefined && script) throw new TypeError("Give a seed or a script, not both.");
  if (script) return { case: "script", value: script };
  return seed === undefined ? { case: undefined } : { case: "seed", value: seedBytes(seed) };
}

/** Plain JavaScript may give anything, and `new Uint8Array(7)` would be seven zeros. */
function seedBytes(seed: unknown): Uint8Array {
  if (typeof seed === "string") return new TextEncoder().encode(seed);
  if (ArrayBuffer.isView(seed) || seed instanceof ArrayBuffer || Array.isArray(seed)) {
    return new Uint8Array(seed as ArrayLike<number>);
  }
  throw new TypeError("A seed must be a string or a Uint8Array.");
}
