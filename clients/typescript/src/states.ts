/** A state as text: protobuf's JSON form, laid out as `tablewright replay --state` writes it. */

import { fromJsonString, toJsonString } from "@bufbuild/protobuf";

import { type State, StateSchema } from "./v1.js";

export function formatState(state: State): string {
  const text = toJsonString(StateSchema, state, { prettySpaces: 2 });
  return `${text.replace(/[^\n -~]/g, escapeUnit)}\n`;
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

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
