// Questions that need an answer before anything else happens, and notices that stay until read.

import { byId, html } from "./drawing/elements.js";

/** Resolves to whether the dialog's form was sent, and not cancelled. */
function answer(dialog) {
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close("yes");
  };
  dialog.querySelector(".cancel").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

export function confirmed(question, consequence, verb) {
  byId("question").replaceChildren(...[question].flat());
  byId("consequence").textContent = consequence;
  byId("verb").textContent = verb;
  return answer(byId("confirm"));
}

export async function askForApiKey(wasRefused) {
  byId("key-refused").hidden = !wasRefused;
  const key = (await answer(byId("ask-key"))) ? byId("api-key").value.trim() : null;
  byId("api-key").value = "";
  return key;
}

/** Copies a field's link, and says in `report` whether that worked. */
export async function copyField(field, report) {
  field.select();
  // Over plain HTTP there is no `navigator.clipboard`, but the older command still works.
  const isCopied = await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).then(
    () => true,
    () => document.execCommand("copy"),
  );
  report.textContent = isCopied ? "✓ Copied" : "Copy the selected link";
}

/** A notice floats over the page, so that no control moves from under a finger. */
export function showNotice(id, words, onRead) {
  const button = html("button", { type: "button" }, "Got it");
  button.onclick = () => {
    hideNotice(id);
    onRead?.();
  };
  hideNotice(id);
  byId("alerts").append(html("p", { id, class: "warning notice" }, html("b", {}, words), button));
}

export function hideNotice(id) {
  byId(id)?.remove();
}
