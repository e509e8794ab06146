// The calls of tablewright.v1.RefereeService, by the Connect protocol in JSON.
//
// In this JSON a field at its default (0, false, empty) is left out, and a 64-bit number is a string.

import { noteServerTime } from "./server-time.js";

const SERVICE = "tablewright.v1.RefereeService";
const PATIENCE_MS = 8000;
const WORTH_REPEATING = [
  "UNREACHABLE",
  "OVERLOADED",
  "SHUTTING_DOWN",
  "LOG_UNAVAILABLE",
  "DEADLINE_PASSED",
];

/** A failed call. `reason` is a name from errors.proto, a plug-in's own code, or UNREACHABLE. */
export class Refusal extends Error {
  constructor({ code, reason = "UNREACHABLE", message = "The server cannot be reached." } = {}) {
    super(message);
    this.reason = reason;
    this.isPassing = code === "unavailable" || WORTH_REPEATING.includes(reason);
  }
}

function unreachable() {
  throw new Refusal();
}

async function post(name, body, headers, signal) {
  // The URL is relative, so that the page works under a proxy's path prefix.
  const options = { method: "POST", body, headers, signal };
  const response = await fetch(`${SERVICE}/${name}`, options).catch(unreachable);
  // An error that is not JSON comes from a proxy.
  if (!response.ok) throw new Refusal(await response.json().catch(unreachable));
  return response;
}

function noted(reply) {
  if (reply.nowMs) noteServerTime(Number(reply.nowMs));
  return reply;
}

/** Makes one call. */
export async function call(name, request = {}, apiKey = null) {
  const headers = { "content-type": "application/json" };
  if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await post(name, JSON.stringify(request), headers, signal);
  return noted(await response.json().catch(unreachable));
}

/** Opens a streaming call, and resolves to its replies once the server has accepted it. */
export async function stream(name, request, cancel = new AbortController()) {
  const json = new TextEncoder().encode(JSON.stringify(request));
  const envelope = new Uint8Array(5 + json.length);
  new DataView(envelope.buffer).setUint32(1, json.length);
  envelope.set(json, 5);

  const headers = { "content-type": "application/connect+json" };
  const timer = setTimeout(() => cancel.abort(), PATIENCE_MS);
  try {
    return replies((await post(name, envelope, headers, cancel.signal)).body.getReader());
  } finally {
    clearTimeout(timer);
  }
}

/** An envelope is a byte of flags, four of length, and JSON. The last has flag 2, and any error. */
async function* replies(reader) {
  let bytes = new Uint8Array();
  async function take(count) {
    while (bytes.length < count) {
      const { value } = await reader.read().catch(unreachable);
      if (!value) unreachable();
      const joined = new Uint8Array(bytes.length + value.length);
      joined.set(bytes);
      joined.set(value, bytes.length);
      bytes = joined;
    }
    const taken = bytes.subarray(0, count);
    bytes = bytes.subarray(count);
    return taken;
  }

  for (;;) {
    const head = new DataView((await take(5)).slice().buffer);
    const message = JSON.parse(new TextDecoder().decode(await take(head.getUint32(1))));
    if (message.error) throw new Refusal(message.error);
    if (head.getUint8(0) & 2) return;
    yield noted(message);
  }
}

/** All the replies of a streaming call that ends by itself. */
export async function collect(name, request) {
  const all = [];
  for await (const reply of await stream(name, request)) all.push(reply);
  return all;
}

/** 128 random bits. `crypto.randomUUID` is missing over plain HTTP, which is how phones may come. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
