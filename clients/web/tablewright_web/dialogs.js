// Questions that need an answer before anything else happens.

import { byId } from "./drawing/elements.js";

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
