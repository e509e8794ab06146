/** A state as text: protobuf's JSON form, laid out as `tablewright replay --state` writes it. */

import { fromJsonString, toJson } from "@bufbuild/protobuf";

import { asciiFile } from "./proofs.js";
import { type State, StateSchema } from "./v1.js";

export function formatState(state: State): string {
  return asciiFile(JSON.stringify(toJson(StateSchema, state), dataSorter(), 2));
}

/** Reads the `stateText` of any client, for `Client.resumeGame`. Other text is a `SyntaxError`. */
export function parseState(text: string): State {
  let state: State;
  try {
    state = fromJsonString(StateSchema, text);
  } catch (cause) {
    throw new SyntaxError(`The text is not a state: ${(cause as Error).message}`, { cause });
  }
  if (state.kind.case !== "open" && !state.kind.value?.length) {
    throw new SyntaxError('The text is not a state: it has neither "open" nor "sealed".');
  }
  return state;
}

/** Sorts the keys of a plug-in's data. An object would put "9" before "10", but a proxy need not. */
function dataSorter() {
  const withinData = new WeakSet<object>();
  return function (this: object, key: string, value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (key !== "data" && !withinData.has(this)) return value;
    const ownKeys = () => Object.keys(value).sort(byCodePoint);
    const sorted = Array.isArray(value) ? value : new Proxy(value, { ownKeys });
    withinData.add(sorted);
    return sorted;
  };
}

function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
