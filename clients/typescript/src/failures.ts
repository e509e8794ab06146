/** Turns a failed gRPC call into a typed error. Whatever is retried is an `UnavailableError`. */

import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { type StatusObject, status } from "@grpc/grpc-js";

import * as errors from "./errors.js";
import { Reason, ReasonSchema } from "./v1.js";

const CLASSES = new Map([
  [status.INVALID_ARGUMENT, errors.InvalidRequestError],
  [status.FAILED_PRECONDITION, errors.IllegalActionError],
  [status.ABORTED, errors.StaleStateError],
  [status.UNAUTHENTICATED, errors.UnauthenticatedError],
  [status.PERMISSION_DENIED, errors.PermissionDeniedError],
  [status.NOT_FOUND, errors.NotFoundError],
  [status.ALREADY_EXISTS, errors.AlreadyExistsError],
  [status.RESOURCE_EXHAUSTED, errors.LimitExceededError],
  [status.DATA_LOSS, errors.DataLossError],
  [status.UNAVAILABLE, errors.UnavailableError],
  [status.DEADLINE_EXCEEDED, errors.UnavailableError],
]);

/** With no reason, these come from a connection or a proxy that broke. */
const BROKEN_CONNECTION = new Set([status.CANCELLED, status.UNKNOWN, status.INTERNAL]);

// Three fields do not justify stubs for google.rpc, so they are read by number.
const STATUS_DETAILS = 3;
const ANY = { typeUrl: 1, value: 2 };
const ERROR_INFO = { reason: 1, domain: 2 };

export function errorOf(failure: StatusObject): errors.TablewrightError {
  const name = reasonName(failure);
  const reason = isKnown(name) ? Reason[name] : Reason.UNSPECIFIED;
  const isPassing =
    reason === Reason.OVERLOADED || (name === undefined && BROKEN_CONNECTION.has(failure.code));
  const Class = isPassing ? errors.UnavailableError : CLASSES.get(failure.code);
  return new (Class ?? errors.ServerFaultError)(failure.details, failure.code, reason, name);
}

function isKnown(name: string | undefined): name is keyof typeof Reason {
  return ReasonSchema.values.some((value) => value.localName === name);
}

function reasonName({ metadata }: StatusObject): string | undefined {
  const [encoded = ""] = metadata.get("grpc-status-details-bin");
  try {
    for (const detail of field(Buffer.from(encoded), STATUS_DETAILS)) {
      if (!text(detail, ANY.typeUrl).endsWith("/google.rpc.ErrorInfo")) continue;
      const [info] = field(detail, ANY.value);
      if (info && text(info, ERROR_INFO.domain) === "tablewright") {
        return text(info, ERROR_INFO.reason);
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
