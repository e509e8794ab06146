// The calls of tablewright.v1.RefereeService, by the Connect protocol in JSON.
//
// In this JSON a field at its default (0, false, empty) is left out, and a 64-bit number is a string.

/* global XMLHttpRequest */

import { noteServerTime } from "./server-time.js";

// A call's URL is relative, so that the page works under a proxy's path prefix.
const SERVICE = "tablewright.v1.RefereeService";
export const PATIENCE_MS = 8000;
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

function noted(reply) {
  if (reply.nowMs) noteServerTime(Number(reply.nowMs));
  return reply;
}

/** Makes one call. */
export async function call(name, request = {}, apiKey = null) {
  const headers = { "content-type": "application/json" };
  if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const options = { method: "POST", body: JSON.stringify(request), headers, signal };
  const response = await fetch(`${SERVICE}/${name}`, options).catch(unreachable);
  // An error that is not JSON comes from a proxy.
  const reply = await response.json().catch(unreachable);
  if (!response.ok) throw new Refusal(reply);
  return noted(reply);
}

/**
 * The replies of a streaming call. It waits for each until `signal` aborts, since a browser does
 * not tell a quiet stream from one that was never answered.
 *
 * It is not read with `fetch`, which in WebKit holds back the end of a burst until more bytes come
 * (bug 322545). The price is that all the replies stay in memory until the call ends.
 */
export async function* stream(name, request, signal) {
  const xhr = new XMLHttpRequest();
  const abort = () => xhr.abort();
  let wake;
  xhr.onreadystatechange = xhr.onprogress = () => wake?.();
  const change = () => new Promise((resolve) => (wake = resolve));
  const isUnderWay = () => xhr.readyState !== xhr.DONE && xhr.readyState !== xhr.UNSENT;

  let taken = 0;
  async function take(count) {
    while (xhr.responseText.length < taken + count) {
      if (!isUnderWay()) unreachable();
      await change();
    }
    const text = xhr.responseText.slice(taken, (taken += count));
    return Uint8Array.from(text, (character) => character.charCodeAt(0));
  }

  if (signal?.aborted) unreachable();
  signal?.addEventListener("abort", abort);
  try {
    xhr.open("POST", `${SERVICE}/${name}`);
    xhr.setRequestHeader("content-type", "application/connect+json");
    // Only text can be read as it comes. In this encoding, a character's low byte is the byte sent.
    xhr.overrideMimeType("application/octet-stream; charset=x-user-defined");
    xhr.send(enveloped(request));

    while (isUnderWay() && xhr.status !== 200) await change();
    if (xhr.status !== 200) throw new Refusal(parsed(await take(xhr.responseText.length)));
    for (;;) {
      const head = new DataView((await take(5)).buffer);
      const message = parsed(await take(head.getUint32(1)));
      if (message.error) throw new Refusal(message.error);
      if (head.getUint8(0) & 2) return;
      yield noted(message);
    }
  } finally {
    signal?.removeEventListener("abort", abort);
    abort();
  }
}

/** An envelope is a byte of flags, four of length, and JSON. The last has flag 2, and any error. */
function enveloped(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const envelope = new Uint8Array(5 + json.length);
  new DataView(envelope.buffer).setUint32(1, json.length);
  envelope.set(json, 5);
  return envelope;
}

function parsed(bytes) {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    unreachable();
  }
}

/** All the replies of a streaming call that answers at once, and ends by itself. */
export async function collect(name, request) {
  const all = [];
  const cancel = new AbortController();
  const timer = setTimeout(() => all.length || cancel.abort(), PATIENCE_MS);
  try {
    for await (const reply of stream(name, request, cancel.signal)) all.push(reply);
    return all;
  } finally {
    clearTimeout(timer);
  }
}

/** 128 random bits. `crypto.randomUUID` is missing over plain HTTP, which is how phones may come. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
