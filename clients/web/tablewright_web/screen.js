// Changing what the page shows, without losing the place of a keyboard or a screen reader.

import { byId, html } from "./drawing/elements.js";
import { guardPresses } from "./presses.js";

guardPresses();

export function showScreen(name) {
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== name;
}

/** Replaces an element's children, and moves the focus to the new one with the same `data-key`. */
export function redraw(element, ...children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...children.flat(2).filter(Boolean));
  if (!focused || focused === document.activeElement) return;
  const twin = element.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`);
  twin?.focus({ preventScroll: true });
  if (document.activeElement !== twin)
    element.closest("[tabindex]")?.focus({ preventScroll: true });
}

/** Like `redraw`, but only if the words change, since a screen reader repeats a live region. */
export function say(element, ...children) {
  const said = html("span", {}, ...children);
  if (said.textContent !== element.textContent) element.replaceChildren(said);
}

/** Reports what went wrong, in the open dialog if there is one. With no error, clears the report. */
export function showProblem(error) {
  for (const problem of document.querySelectorAll(".problem")) problem.textContent = "";
  const place = document.querySelector("dialog[open] .problem") ?? byId("problem");
  if (error) place.textContent = error.message;
}

/** A click handler that ignores clicks while it is at work, and reports its failure. */
export function attempt(work) {
  return async (event) => {
    event.preventDefault();
    const target = event.currentTarget;
    if (target.ariaBusy === "true") return;
    target.ariaBusy = "true";
    showProblem(null);
    try {
      await work(event);
    } catch (error) {
      showProblem(error);
    } finally {
      target.ariaBusy = null;
    }
  };
}
