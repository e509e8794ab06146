import { create } from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";

import { type CallOptions, type Connection, present } from "./connection.js";
import { PermissionDeniedError, RefusalError, UnavailableError } from "./errors.js";
import { contradiction, cutOff } from "./failures.js";
import {
  type ApplyOptions,
  includeOf,
  type SeatOptions,
  type SuggestOptions,
  type UpdateOptions,
  type WatchOptions,
} from "./options.js";
import { receiptFile } from "./proofs.js";
import type { Signer } from "./signer.js";
import { formatState } from "./states.js";
import { botLevel, int64, tableAction } from "./tables.js";
import {
  type Action,
  ActionSchema,
  type LegalAction,
  type Outcome,
  Reason,
  type Receipt,
  RefereeService,
  type Roster,
  type SeatClock,
  type Setup,
  type State,
  type Update,
  type View,
  ViewSchema,
} from "./v1.js";

const { method } = RefereeService;
/** A cut that is refused so has been overtaken, and the next update tells by what. */
const OVERTAKEN = [Reason.NO_EFFECT, Reason.STALE_STATE, Reason.GAME_OVER];

/** @internal */
export interface GameParts {
  connection: Connection;
  update: Update;
  token?: string;
  setup?: Setup | undefined;
  sides?: number[];
  nowMs?: bigint;
  /** It has witnessed `update`. */
  signer?: Signer;
}

interface HostReplacement {
  gameId: string;
  token: string;
  host: true;
  requestId: string;
}

/** One caller's handle on a game. It carries the token, the state and the latest receipt. */
export class Game {
  /** The game, its players and its table rules. Absent in a handle from `Client.resumeGame`. */
  readonly setup: Setup | undefined;
  readonly #connection: Connection;
  readonly #signer: Signer | undefined;
  #token: string;
  /** Kept until it succeeds, since only the same request can fetch a token that it has made. */
  #hostReplacement: HostReplacement | undefined;
  #update: Update;
  /** When the seat to move runs out, by `performance.now`. */
  #runsOutAt: number | undefined;
  /** That of the last action, if it has failed. */
  #spareRequestId: string | undefined;
  #sheet: string;
  #sides: number[] | undefined;

  /** @internal */
  constructor({ connection, update, token = "", setup, sides, nowMs = 0n, signer }: GameParts) {
    this.#signer = signer;
    this.#sides = sides;
    this.setup = setup;
    this.#connection = connection;
    this.#token = token;
    this.#update = update;
    this.#runsOutAt = runsOutAt(update, nowMs);
    this.#sheet = sheetText(update);
  }

  /** What `Client.joinGame` takes. Empty in an open game. */
  get id(): string {
    return this.receipt?.gameId ?? "";
  }

  /** Empty in an open game. */
  get token(): string {
    return this.#token;
  }

  /** The latest position that this handle knows. */
  get update(): Update {
    return this.#update;
  }

  /** What `Client.resumeGame` takes. */
  get state(): State {
    return present(this.#update.state);
  }

  /** The number of actions taken so far, table actions included. */
  get position(): number {
    return this.#update.position;
  }

  /** The totals by side. */
  get scores(): number[] {
    return this.#update.scores;
  }

  /** By seat, its place in `scores`. A handle from `Client.resumeGame` lacks it until `catchUp`. */
  get sides(): number[] | undefined {
    return this.#sides;
  }

  /** The seat to move. Absent before the first deal, at the end, and where a round hides it. */
  get turn(): number | undefined {
    return this.#update.turn;
  }

  /** The token's seat. Absent for the host and a spectator, and in an open game. */
  get seat(): number | undefined {
    return this.id ? this.view.seat : undefined;
  }

  /** Whether it is this token's turn, with no pause and no bot in its seat. */
  get mayMove(): boolean {
    const { turn, paused, botSeats } = this.#update;
    return turn !== undefined && turn === this.seat && !paused && !botSeats.includes(turn);
  }

  /** By seat, the time left at `update.timeMs`. Empty if the game has no clock. */
  get clocks(): SeatClock[] {
    return this.#update.clocks;
  }

  /** When the seat to move runs out, by the clock of `update.timeMs`. Absent if no clock runs. */
  get deadlineMs(): bigint | undefined {
    return this.#update.deadlineMs;
  }

  /** How long the seat to move has from now. Absent if no clock runs. */
  get timeLeftMs(): number | undefined {
    if (this.#runsOutAt === undefined) return undefined;
    return Math.max(Math.round(this.#runsOutAt - performance.now()), 0);
  }

  /** The seats that a bot holds now. */
  get botSeats(): number[] {
    return this.#update.botSeats;
  }

  /** Whether the host has paused the game. */
  get paused(): boolean {
    return this.#update.paused;
  }

  /** Who has sat down, and how far the shuffle has come. Absent unless players sign. */
  get roster(): Roster | undefined {
    return this.#update.roster;
  }

  /**
   * What the token may see. In an open game, what the seat that last acted may see. Until a round is
   * over, it is empty for a token that may see no seat's cards.
   */
  get view(): View {
    return this.#update.view ?? create(ViewSchema);
  }

  /** Absent while the game runs. */
  get outcome(): Outcome | undefined {
    return this.#update.outcome;
  }

  /** The receipt for the furthest position seen. Absent in an open game. */
  get receipt(): Receipt | undefined {
    return this.#update.receipt;
  }

  /** The score sheet so far. Empty unless this handle is from `Client.createOpenGame`. */
  get sheet(): string {
    return this.#sheet;
  }

  /** Takes an action, typed or in score-sheet notation, such as `"bid 3"`. */
  async apply(action: Action | string, options: ApplyOptions = {}): Promise<Update> {
    const sheet = this.#sheet; // It goes with this state, whatever other calls finish first.
    const update = await this.#acting((id) => this.#send(this.#token, action, id, options));
    return this.#take(update, 0n, sheet);
  }

  /**
   * Whether the rules allow a move, and what it scores, without making it. One that they do not
   * allow is refused as `apply` would refuse it.
   */
  async check(action: Action | string, options: SeatOptions = {}): Promise<LegalAction> {
    const request = { ...this.#position(), action: actionOf(action), seat: options.seat };
    return present((await this.#connection.call(method.checkAction, request, options)).legalAction);
  }

  /** Gives up, in turn or not. The game ends, unless a plug-in goes on without the seat. */
  resign(options: ApplyOptions = {}): Promise<Update> {
    return this.apply(create(ActionSchema, { kind: { case: "resign", value: {} } }), options);
  }

  /** Ends the game with no winner. In a refereed game, only the host may. */
  abort(options: Omit<ApplyOptions, "seat"> = {}): Promise<Update> {
    return this.apply(create(ActionSchema, { kind: { case: "abort", value: {} } }), options);
  }

  /** Hands the token's seat to the bot. The host names the `seat`. */
  leave(options: ApplyOptions = {}): Promise<Update> {
    return this.apply(tableAction({ case: "leave", value: {} }), options);
  }

  /** Takes the token's seat back from the bot. The host names the `seat`. */
  comeBack(options: ApplyOptions = {}): Promise<Update> {
    return this.apply(tableAction({ case: "comeBack", value: {} }), options);
  }

  /** The host only: stops the moves and the clocks. */
  pause(options: Omit<ApplyOptions, "seat"> = {}): Promise<Update> {
    return this.apply(tableAction({ case: "pause", value: {} }), options);
  }

  /** The host only: ends a pause. */
  resume(options: Omit<ApplyOptions, "seat"> = {}): Promise<Update> {
    return this.apply(tableAction({ case: "resume", value: {} }), options);
  }

  /** The host only: adds milliseconds to a seat's reserve. */
  async giveTime(
    seat: number,
    ms: number,
    options: Omit<ApplyOptions, "seat"> = {},
  ): Promise<Update> {
    const action = tableAction({ case: "giveTime", value: { timeMs: int64("ms", ms) } });
    return this.apply(action, { ...options, seat });
  }

  /**
   * The host only: gives a new token for a seat, for spectators (`undefined`) or for the `"host"`.
   * The old one gets nothing from here on. This handle and its watches go on with a new host's
   * token. After an `UnavailableError`, call it again.
   */
  async replaceToken(
    seat: number | "host" | undefined,
    options: CallOptions = {},
  ): Promise<string> {
    if (seat === "host") {
      this.#hostReplacement ??= { ...this.#inLog(), host: true, requestId: newRequestId() };
      return this.#replaceHostToken(this.#hostReplacement, options);
    }
    const request = { ...this.#inLog(), seat, requestId: newRequestId() };
    return (await this.#connection.call(method.replaceToken, request, options)).token;
  }

  /** What one seat may see. The host, and anyone in an open game, may name any seat. */
  async viewOf(seat: number, options: CallOptions = {}): Promise<View> {
    const request = { ...this.#position(), include: { seats: [seat] } };
    const { update } = await this.#connection.call(method.getView, request, options);
    return present(update?.seatViews[0]?.view);
  }

  /** What `apply` accepts from a seat, resigning aside. Pages are fetched as they are needed. */
  async *legalActions(options: SeatOptions = {}): AsyncGenerator<LegalAction, void> {
    const request = { ...this.#position(), seat: options.seat, pageToken: "" };
    do {
      const reply = await this.#connection.call(method.listLegalActions, request, options);
      const page = present(reply.legalActions);
      yield* page.actions;
      request.pageToken = page.nextPageToken;
    } while (request.pageToken);
  }

  /** A bot's move, chosen from the seat's view alone. */
  async suggest(options: SuggestOptions = {}): Promise<Action> {
    const request = { ...this.#position(), seat: options.seat, level: botLevel(options.level) };
    return present((await this.#connection.call(method.suggestAction, request, options)).action);
  }

  /** Moves to the latest position in the log, as after a `StaleStateError`. It cuts if that is due. */
  async catchUp(options: UpdateOptions = {}): Promise<Update> {
    const request = { ...this.#inLog(), include: includeOf(options), receipt: this.receipt };
    const { update, sides, nowMs } = await this.#connection.call(method.getGame, request, options);
    this.#sides = sides;
    const latest = this.#take(present(update), nowMs);
    return (await this.cutIfDue(options)) ?? latest;
  }

  /**
   * Every position, once and in order, until the game ends. The handle moves with it. It resumes
   * after a lost connection for as long as it takes, so leave the loop or abort `signal` to stop.
   */
  watch(options: WatchOptions = {}): AsyncGenerator<Update, void> {
    const { fromPosition = this.position } = options;
    const request = { gameId: this.#inLog().gameId, fromPosition, include: includeOf(options) };
    return this.#connection.follow(options, (signal) => this.#watchOnce(request, signal));
  }

  /**
   * The state in protobuf's JSON form, for `parseState` or any other client. It holds no token. An
   * open game's shows every card.
   */
  stateText(): string {
    return formatState(this.state);
  }

  /**
   * The receipt, and before it every one that this handle has signed, as the text of the file that
   * `tablewright audit --receipt` reads.
   */
  receiptText(): string {
    if (!this.receipt) throw new TypeError("An open game has no receipt.");
    const receipts = this.#signer?.receiptsWith(this.receipt) ?? [this.receipt];
    const head = this.#signer?.ledgerHead;
    return receipts.map((each, index) => receiptFile(each, index ? undefined : head)).join("");
  }

  /** The signed record of a refereed game that is over, as the text of its file. */
  async recordText(options: CallOptions = {}): Promise<string> {
    const connection = this.#connection;
    const request = this.#inLog();
    return connection.retry(options, async (signal) => {
      const replies = connection.stream(method.getRecord, request, signal, connection.timeoutMs);
      const decoder = new TextDecoder();
      let text = "";
      for await (const { chunk } of replies) text += decoder.decode(chunk, { stream: true });
      return text + decoder.decode();
    });
  }

  /**
   * Gives the cut's own update, if it has made one.
   * @internal
   */
  async cutIfDue(options: UpdateOptions): Promise<Update | undefined> {
    const cutting = await this.#signer?.cutting(this.#update);
    if (!cutting) return undefined;
    const request = {
      ...cutting,
      token: this.#token,
      requestId: newRequestId(),
      include: includeOf(options),
    };
    try {
      const { update } = await this.#connection.call(method.apply, request, options);
      return this.#take(present(update), 0n);
    } catch (error) {
      if (!(error instanceof RefusalError && OVERTAKEN.includes(error.reason))) throw error;
      if (error.reason === Reason.NO_EFFECT) this.#signer?.cutIsIn();
      return undefined;
    }
  }

  /** @internal */
  protected async applyAs(
    token: string,
    action: Action | string,
    options: ApplyOptions,
  ): Promise<Update> {
    return this.#acting(async (requestId) => {
      const seatsUpdate = await this.#send(token, action, requestId, options);
      // That update shows the seat's cards, and a site may show the host's view to anyone.
      const request = { state: seatsUpdate.state, token: this.#token };
      const { update, nowMs } = await this.#connection.call(method.getView, request, options);
      this.#take(present(update), nowMs);
      return seatsUpdate;
    });
  }

  /** An action gets a new request id, unless the last has failed: the caller may be repeating that. */
  async #acting(act: (requestId: string) => Promise<Update>): Promise<Update> {
    const requestId = this.#spareRequestId ?? newRequestId();
    this.#spareRequestId = undefined;
    try {
      return await act(requestId);
    } catch (error) {
      this.#spareRequestId = requestId;
      throw error;
    }
  }

  async #send(
    token: string,
    action: Action | string,
    requestId: string,
    options: ApplyOptions,
  ): Promise<Update> {
    const { seat, note = "", at = this.#update } = options;
    if (!this.id && at !== this.#update) {
      throw new TypeError("To act on another position of an open game, use Client.resumeGame.");
    }
    const typed = actionOf(action);
    const deed = this.#signer ? await this.#signer.acting(at, typed) : { action: typed };
    const reply = await this.#connection.call(
      method.apply,
      {
        ...deed,
        state: at.state,
        token,
        seat,
        note,
        requestId,
        receipt: at === this.#update ? undefined : this.receipt,
        include: { ...includeOf(options), sheetLines: this.#sheet !== "" },
      },
      options,
    );
    return present(reply.update);
  }

  async #replaceHostToken(request: HostReplacement, options: CallOptions): Promise<string> {
    const { token } = await this.#connection.call(method.replaceToken, request, options);
    // If another reply to it came first, the token may be newer by now.
    if (request === this.#hostReplacement) {
      this.#token = token;
      this.#hostReplacement = undefined;
    }
    return token;
  }

  /**
   * Whether the error may be for a token that this handle has replaced itself. It can overtake the
   * reply that has the new token, or that reply can be lost.
   */
  async #mayRenew(error: unknown, sent: string, signal: AbortSignal): Promise<boolean> {
    if (!(error instanceof PermissionDeniedError && error.reason === Reason.BAD_TOKEN))
      return false;
    try {
      const request = this.#hostReplacement;
      if (request?.token === sent) await this.#replaceHostToken(request, { signal });
      return this.#token !== sent;
    } catch (failure) {
      if (failure instanceof PermissionDeniedError) return false;
      if (failure instanceof UnavailableError) return true;
      throw failure;
    }
  }

  /** One stream of a watch. It moves `request` on. */
  async *#watchOnce(
    request: { gameId: string; fromPosition: number; include: { seats: number[] } },
    signal: AbortSignal,
  ): AsyncGenerator<Update, void> {
    const cutIfDue = () => this.cutIfDue({ ...request.include, signal });
    const resumed = { ...request, token: this.#token, receipt: this.receipt };
    try {
      await cutIfDue(); // No update may come until a cut that has failed is in.
      for await (const reply of this.#connection.stream(method.watchGame, resumed, signal)) {
        const update = this.#take(present(reply.update), reply.nowMs);
        await cutIfDue();
        request.fromPosition = update.position + 1;
        yield update;
        if (update.outcome) return;
      }
      // Either the game ended before this position, or a proxy closed the stream.
      const latest = await this.catchUp({ signal });
      if (latest.outcome && latest.position < request.fromPosition) return;
    } catch (error) {
      if (!(await this.#mayRenew(error, resumed.token, signal))) throw error;
    }
    throw cutOff();
  }

  #take(update: Update, nowMs: bigint, sheetBefore = ""): Update {
    const ahead = update.position - this.position;
    const isOther = ahead === 0 && String(update.receipt?.digest) !== String(this.receipt?.digest);
    if (this.id && (isOther || (ahead < 0 && update.outcome))) {
      throw contradiction("The server contradicts this handle's receipt.");
    }
    this.#signer?.witness(update);
    if (ahead >= 0 || update.outcome) {
      this.#update = update;
      this.#runsOutAt = runsOutAt(update, nowMs);
      this.#sheet = sheetBefore + sheetText(update);
    }
    return update;
  }

  #position(): { state: State; token: string } {
    return { state: this.state, token: this.#token };
  }

  #inLog(): { gameId: string; token: string } {
    if (!this.id) throw new TypeError("An open game is in no log: only a refereed game has this.");
    return { gameId: this.id, token: this.#token };
  }
}

/** @internal */
export function newRequestId(): string {
  // Not `randomUUID`, which a page on plain HTTP lacks.
  return base64Encode(crypto.getRandomValues(new Uint8Array(24)), "url");
}

/** The reply to an action has no `nowMs`, since its entry has just been made. */
function runsOutAt({ deadlineMs, timeMs }: Update, nowMs: bigint): number | undefined {
  if (deadlineMs === undefined) return undefined;
  return performance.now() + Number(deadlineMs - (nowMs > timeMs ? nowMs : timeMs));
}

function actionOf(action: Action | string): Action {
  if (typeof action !== "string") return action;
  return create(ActionSchema, { kind: { case: "text", value: action } });
}

function sheetText(update: Update): string {
  return update.sheetLines.map((line) => `${line}\n`).join("");
}
