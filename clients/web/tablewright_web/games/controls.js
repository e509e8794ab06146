// What the controls of all games are made of.

import { classes, html } from "../drawing/elements.js";

/** `key` finds it again after a redraw. With no `act` it is off, but can keep the focus. */
export function button(key, act, attributes, ...content) {
  const element = html(
    "button",
    { type: "button", "data-key": key, "aria-disabled": !act && "true", ...attributes },
    content,
  );
  if (act) element.addEventListener("click", act);
  return element;
}

/** A button that makes the move `text`. It is marked if that move is the hint. */
export function moveButton(play, text, attributes, ...content) {
  const isHint = play.hint?.text === text;
  const marked = { ...attributes, class: classes(attributes.class, isHint && "hinted") };
  return button(
    text,
    () => play.send(text),
    marked,
    content,
    isHint && html("span", { class: "hint-tag" }, "Hint"),
  );
}

/** A row of controls. The left and right arrows go along it. */
export function row(attributes, ...content) {
  const element = html("div", { role: "group", ...attributes }, content);
  element.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const buttons = [...element.querySelectorAll("button")];
    buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
  });
  return element;
}

export function controls(prompt, ...content) {
  return html("div", { class: "moving" }, html("p", { class: "prompt" }, prompt), content);
}

/** It waits for any redraw that has been asked for. */
export function focusOn(key) {
  queueMicrotask(() => document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus());
}

// A screen reader speaks only a region that was there before its text, so this one outlives the redraws.
const voice = document.body.appendChild(html("p", { class: "unseen", "aria-live": "polite" }));

export function announce(...content) {
  voice.append(html("span", {}, content));
  if (voice.children.length > 3) voice.firstChild.remove();
}

let press = null;
document.addEventListener("pointerdown", (event) => {
  if (event.button || !event.target.closest("button, [role=gridcell]")) return;
  press = new Promise((resolve) => {
    for (const type of ["pointerup", "pointercancel"])
      document.addEventListener(type, () => setTimeout(resolve), { once: true });
  });
});

/** For news from the server. A button that is replaced while it is held down would lose its click. */
export async function redrawBetweenClicks(play) {
  await press;
  play.redraw();
}
