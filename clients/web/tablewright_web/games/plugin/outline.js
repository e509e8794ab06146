// A plug-in's data as plain words. The server does not say what any of it means.

import { player, quoted } from "../wording.js";

export const spaced = (name) => name.replaceAll("_", " ");

const isNested = (value) => typeof value === "object" && value !== null;
const isFlat = (value) =>
  !isNested(value) || Object.values(value).every((each) => Array.isArray(value) && !isNested(each));

/** JSON brings a plug-in's fields in no fixed order. */
const fields = (data) => Object.entries(data).sort(([one], [other]) => (one < other ? -1 : 1));

function wordsOf(value) {
  if (typeof value === "boolean") return [value ? "yes" : "no"];
  if (isNested(value)) return value.length ? value.flatMap(wordsOf) : ["-"];
  return [value === null || value === "" ? "-" : String(value)];
}

/** Data within a sentence, such as "cards 2C QS, by (seat 1)". */
export function phrase(data) {
  const inline = (value) => {
    if (isFlat(value)) return wordsOf(value).join(" ");
    return `(${Array.isArray(value) ? value.map(inline).join(", ") : phrase(value)})`;
  };
  return fields(data)
    .map(([key, value]) => `${spaced(key)} ${inline(value)}`)
    .join(", ");
}

/** The rows of drawing/plugin.js, each `[depth, label, words]`. `bySeat` names the lists with an item for each seat. */
export function outline(data, bySeat, hasCards) {
  const words = (value) => wordsOf(value).map((word) => quoted(word, hasCards));
  const label = (key) => quoted(spaced(key), false);

  function rows(name, value, depth, labelOf = String) {
    if (isFlat(value)) return [[depth, name, words(value)]];
    // An item of a list takes one row if it can, so that a long history stays short.
    if (depth && !Array.isArray(value) && Object.values(value).every(isFlat)) {
      return [
        [
          depth,
          name,
          fields(value).flatMap(([key, each]) => [{ caption: label(key) }, ...words(each)]),
        ],
      ];
    }
    const parts = Array.isArray(value)
      ? value.map((each, at) => [labelOf(at), each])
      : fields(value).map(([key, each]) => [label(key), each]);
    // The gaps in a list, such as the others' hands, would only take room.
    const shown = Array.isArray(value) ? parts.filter(([, each]) => each !== null) : parts;
    return [[depth, name, []], ...shown.flatMap(([key, each]) => rows(key, each, depth + 1))];
  }

  return fields(data).flatMap(([key, value]) =>
    rows(label(key), value, 0, bySeat.has(key) ? player : String),
  );
}

/** The names of the lists that have an item for each seat, going by the gaps where others' items are hidden. */
export function listsBySeat(data, seat, players) {
  const hidesOthers = (list) =>
    list.length === players &&
    list.includes(null) &&
    list[seat] !== null &&
    list.every((item) => typeof item === "object");
  return Object.keys(data).filter((key) => Array.isArray(data[key]) && hidesOthers(data[key]));
}
