// What is wrong with the start form, said in the form's own words beside the field at fault.

import { byId, html } from "./drawing/elements.js";

const SHORTEST_TURN_MS = 10;
const LONGEST_MS = 14 * 24 * 3_600_000;

const form = byId("start-form");
const labelOf = (field) => field.labels[0].firstChild.textContent.trim();

export class Fault extends Error {
  constructor(field, sentence) {
    super(sentence);
    this.field = field;
  }
}

/** The form's clock, as CreateGame takes it. */
export function readClock() {
  const { move, bank, increment, timeout } = form.elements;
  const clock = {
    moveMs: readTime(move, 1000),
    bankMs: readTime(bank, 60_000),
    incrementMs: readTime(increment, 1000),
    onTimeout: timeout.value,
  };
  if (clock.moveMs + clock.bankMs < SHORTEST_TURN_MS) {
    throw new Fault(move, "Give some seconds for each turn, or some minutes in reserve.");
  }
  return clock;
}

function readTime(field, unitMs) {
  const ms = Math.round(field.value * unitMs);
  if (!field.validity.badInput && field.value >= 0 && ms <= LONGEST_MS) return ms;
  const most = (LONGEST_MS / unitMs).toLocaleString("en-GB");
  throw new Fault(field, `${labelOf(field)} must be a number from 0 to ${most} (14 days).`);
}

/** The fault behind a refusal of CreateGame, or the error itself if no one field is to blame. */
export function faultBehind(error) {
  const { reason, message } = error;
  if (reason === "BAD_PLAYERS") {
    const quoted = [...message.matchAll(/ (['"])(.+?)\1[ .]/g)].map((match) => match[2]);
    const nameIn = (field) => field.value.trim() || field.placeholder;
    const fields = [...form.querySelectorAll("[name=player]")];
    // A long name is quoted only in part.
    const field =
      fields.findLast((each) => nameIn(each) === quoted.at(-1)) ??
      fields.findLast((each) => nameIn(each).startsWith(quoted.at(-1)));
    return field ? new Fault(field, message) : error;
  }
  if (reason === "BAD_TABLE_RULE") {
    const place = (field) => ` ${message}`.indexOf(` ${field.dataset.rule} `);
    const named = [...form.querySelectorAll("[name=rule]")].filter((field) => place(field) >= 0);
    const [field] = named.sort((a, b) => place(a) - place(b));
    if (!field) return error;
    const label = labelOf(field);
    const sentence = message.replace(field.dataset.rule, label).replace(/^The rule /, "The ");
    return new Fault(field, sentence);
  }
  return error;
}

export function showFault({ field, message }) {
  field.closest("details")?.setAttribute("open", "");
  const note = html("p", { id: "fault", class: "warning", role: "alert" }, message);
  if (field.closest("li")) field.closest("li").append(note);
  else field.closest("label").after(note);
  field.ariaInvalid = "true";
  field.setAttribute("aria-errormessage", note.id);
  field.focus({ preventScroll: true });
  note.scrollIntoView({ block: "center" });
}

export function clearFault() {
  byId("fault")?.remove();
  form.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
}
