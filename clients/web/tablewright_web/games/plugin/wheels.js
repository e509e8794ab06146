// Choosing among a verb's many actions word by word, with a list for each word.

import { html } from "../../drawing/elements.js";
import { moveButton } from "../controls.js";
import { labelOf, unique, verbOf, wordsOf } from "./labels.js";

const NO_MORE = "–";

/** `wanted` are the words chosen so far. Those that no longer fit give way to the first that does. */
export function drawWheels(play, picture, texts, wanted, choose) {
  const verb = verbOf(texts[0]);
  const longest = Math.max(...texts.map((text) => wordsOf(text).length));
  let left = texts;
  const wheels = Array.from({ length: longest }, (_, at) => {
    const wordOf = (text) => wordsOf(text)[at] ?? NO_MORE;
    const words = unique(left.map(wordOf));
    const chosen = words.find((word) => word === (wanted[at] ?? NO_MORE)) ?? words[0];
    left = left.filter((text) => wordOf(text) === chosen);
    const name = html("span", {}, labelOf(verb, picture)).textContent;
    const wheel = html(
      "select",
      { "data-key": `wheel ${verb} ${at}`, "aria-label": `${name}: word ${at + 1}` },
      words.map((word) => html("option", { selected: word === chosen && "" }, word)),
    );
    wheel.addEventListener("change", () => choose(wheels.map(({ value }) => value)));
    return wheel;
  });
  const commit = moveButton(
    play,
    left[0],
    { "data-key": `verb ${verb}` },
    labelOf(left[0], picture),
  );
  return html("div", { class: "options" }, wheels, commit);
}
