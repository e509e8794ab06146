/** The table around a refereed game: its clock, its bots, and the actions that are no move. */

import { create, type MessageInitShape } from "@bufbuild/protobuf";

import { InvalidRequestError } from "./errors.js";
import { Status } from "./status.js";
import {
  type Action,
  ActionSchema,
  BotLevel,
  Hints as HintsNumber,
  OnTimeout,
  Reason,
  type TableActionSchema,
} from "./v1.js";

const ON_TIMEOUT = { botMoves: OnTimeout.BOT_MOVES, forfeit: OnTimeout.FORFEIT };
const LEVELS = { quick: BotLevel.QUICK, strong: BotLevel.STRONG };
const HINTS = { none: HintsNumber.NONE, quick: HintsNumber.QUICK, any: HintsNumber.ANY };

/** Which bots `Game.suggest` may ask: neither, only the quick one, or either. */
export type Hints = "none" | "quick" | "any";

/** The quick bot goes by rules of thumb, and the strong one searches. */
export type Level = keyof typeof LEVELS;

/** The time that each seat has, in milliseconds. */
export interface ClockOptions {
  /** The free time for each turn. */
  moveMs?: number | undefined;
  /** Each seat's reserve, used once a turn's free time is gone. */
  bankMs?: number | undefined;
  /** What a turn adds to the reserve. */
  incrementMs?: number | undefined;
  /** By default, the bot moves. */
  onTimeout?: keyof typeof ON_TIMEOUT | undefined;
}

/** A seat that the server plays. */
export interface BotOptions {
  seat: number;
  /** By default, `"quick"`. */
  level?: Level | undefined;
}

/** @internal */
export function clockMessage(clock: ClockOptions) {
  const { moveMs = 0, bankMs = 0, incrementMs = 0, onTimeout = "botMoves" } = clock;
  return {
    moveMs: int64("moveMs", moveMs),
    bankMs: int64("bankMs", bankMs),
    incrementMs: int64("incrementMs", incrementMs),
    onTimeout: chosen("onTimeout", onTimeout, ON_TIMEOUT),
  };
}

/** @internal */
export function botMessage(bot: number | BotOptions) {
  const { seat, level }: BotOptions = typeof bot === "number" ? { seat: bot } : bot;
  return { seat, level: botLevel(level) };
}

/**
 * An unknown level fails as it would at the server.
 * @internal
 */
export function botLevel(level: Level = "quick"): BotLevel {
  const refusal = (message: string) =>
    new InvalidRequestError(message, Status.INVALID_ARGUMENT, Reason.BAD_BOT, "BAD_BOT");
  return chosen("level", level, LEVELS, refusal);
}

/** @internal */
export function hintsNumber(hints: Hints | undefined): HintsNumber {
  return hints === undefined ? HintsNumber.UNSPECIFIED : chosen("hints", hints, HINTS);
}

/**
 * Plain JavaScript may give a whole `PlayerKey`, or base64.
 * @internal
 */
export function namedKey(key: unknown): Uint8Array {
  if (key === undefined || key === null) return new Uint8Array();
  if (key instanceof Uint8Array) return key;
  throw new TypeError("Each of playerKeys must be the bytes of a publicKey, or undefined.");
}

/** @internal */
export function tableAction(kind: MessageInitShape<typeof TableActionSchema>["kind"] & {}): Action {
  return create(ActionSchema, { kind: { case: "table", value: { kind } } });
}

/** @internal */
export function int64(name: string, ms: number | bigint): bigint {
  if (typeof ms !== "bigint" && !Number.isSafeInteger(ms)) {
    throw new TypeError(`${name} must be a whole number of milliseconds, not ${ms}.`);
  }
  return BigInt(ms);
}

/**
 * A word mistyped in plain JavaScript must not be sent as the default.
 * @internal
 */
export function chosen<Value>(
  name: string,
  word: string,
  values: Record<string, Value>,
  failure: (message: string) => Error = TypeError,
): Value {
  const value = Object.hasOwn(values, word) ? values[word] : undefined;
  if (value !== undefined) return value;
  const known = Object.keys(values).map((each) => `"${each}"`);
  throw failure(`There is no ${name} "${word}". Expected ${known.join(" or ")}.`);
}
