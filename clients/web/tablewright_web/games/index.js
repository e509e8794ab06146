// What the table needs of a game. Each has three functions:
//
// scenes(before, update)  The scenes to show in turn for an update. A scene is `{update, story, dwell}`:
//                         its sentences, and the time that it needs, counted in ordinary moves.
// draw(scene, play)       `{table, controls, status, extra}`. `play` is null unless this seat may move.
//                         It is the same object throughout a turn.
// ending(outcome)         The sentence for an ending by the game's own rules.

import { ginnyO } from "./ginny_o/game.js";
import { pepper } from "./pepper/game.js";
import { plugin } from "./plugin/game.js";

const BUILT_IN = new Map([
  ["pepper", pepper],
  ["ginny-o", ginnyO],
]);

export function gameFor(setup) {
  return (BUILT_IN.get(setup.ruleset) ?? plugin)(setup);
}
