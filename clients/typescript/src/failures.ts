/** Turns a failed call into a typed error. Whatever is retried is an `UnavailableError`. */

import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

import * as errors from "./errors.js";
import { Status } from "./status.js";
import { Reason, ReasonSchema } from "./v1.js";

// An error takes its `name` from its class, and a bundler that minifies would rename the classes.
for (const [value, Class] of Object.entries(errors))
  Object.defineProperty(Class, "name", { value });

const CLASSES = new Map([
  [Status.INVALID_ARGUMENT, errors.InvalidRequestError],
  [Status.FAILED_PRECONDITION, errors.IllegalActionError],
  [Status.ABORTED, errors.StaleStateError],
  [Status.UNAUTHENTICATED, errors.UnauthenticatedError],
  [Status.PERMISSION_DENIED, errors.PermissionDeniedError],
  [Status.NOT_FOUND, errors.NotFoundError],
  [Status.ALREADY_EXISTS, errors.AlreadyExistsError],
  [Status.RESOURCE_EXHAUSTED, errors.LimitExceededError],
  [Status.DATA_LOSS, errors.DataLossError],
  [Status.UNAVAILABLE, errors.UnavailableError],
  [Status.DEADLINE_EXCEEDED, errors.UnavailableError],
]);

/** With no reason, these come from a connection or a proxy that broke. */
const BROKEN_CONNECTION = new Set([Status.CANCELLED, Status.UNKNOWN, Status.INTERNAL]);

// Three fields do not justify stubs for google.rpc, so they are read by number.
const STATUS_DETAILS = 3;
const ANY = { typeUrl: 1, value: 2 };
const ERROR_INFO = { reason: 1, domain: 2 };

/** One of the messages that come with a status, still encoded. */
export interface Detail {
  type: string;
  value: Uint8Array;
}

export function errorOf(
  statusNumber: number,
  message: string,
  details: Iterable<Detail> = [],
): errors.TablewrightError {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- gRPC and Connect number them alike.
  const code: Status = statusNumber;
  const name = reasonName(details);
  const reason = isKnown(name) ? Reason[name] : Reason.UNSPECIFIED;
  const isPassing =
    reason === Reason.OVERLOADED || (name === undefined && BROKEN_CONNECTION.has(code));
  const Class = isPassing ? errors.UnavailableError : CLASSES.get(code);
  return new (Class ?? errors.ServerFaultError)(message, code, reason, name);
}

/** What the client raises itself, when the server has told it two things that cannot both be true. */
export function contradiction(what: string): errors.DataLossError {
  const message = `${what} Keep the receipt, as the proof.`;
  return new errors.DataLossError(
    message,
    Status.DATA_LOSS,
    Reason.LOG_LOST_ENTRIES,
    "LOG_LOST_ENTRIES",
  );
}

/** A stream has ended with no error, though more was due. */
export function cutOff(): errors.TablewrightError {
  return errorOf(Status.UNAVAILABLE, "The stream was cut off.");
}

/** The details in an encoded `google.rpc.Status`. */
export function* detailsOf(status: Uint8Array): Generator<Detail, void> {
  for (const any of field(status, STATUS_DETAILS)) {
    const [value] = field(any, ANY.value);
    if (value) yield { type: text(any, ANY.typeUrl).replace(/.*\//, ""), value };
  }
}

function isKnown(name: string | undefined): name is keyof typeof Reason {
  return ReasonSchema.values.some((value) => value.localName === name);
}

function reasonName(details: Iterable<Detail>): string | undefined {
  try {
    for (const { type, value } of details) {
      if (type === "google.rpc.ErrorInfo" && text(value, ERROR_INFO.domain) === "tablewright") {
        return text(value, ERROR_INFO.reason);
      }
    }
  } catch {
    // Details that do not parse give no reason, and the status still stands.
  }
  return undefined;
}

function field(message: Uint8Array, wanted: number): Uint8Array[] {
  const reader = new BinaryReader(message);
  const values = [];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (number === wanted && type === WireType.LengthDelimited) values.push(reader.bytes());
    else reader.skip(type, number);
  }
  return values;
}

function text(message: Uint8Array, wanted: number): string {
  return new TextDecoder().decode(field(message, wanted).at(-1));
}
