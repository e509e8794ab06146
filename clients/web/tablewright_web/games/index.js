// What the table needs of a game. Each has two functions:
//
// recall(scene, earlier)  A scene is `{update, story, picture, reasons}`. This gives what to add to it: `dwell`, the
//                         time that it needs, counted in ordinary moves, and whatever it keeps from the scene before.
// draw(scene, play)       `{table, controls, status, extra}`. `play` is null unless this seat may move.
//                         It is the same object throughout a turn.
//
// A game may add `nameOf(text)`, to say a move whose notation would not be understood aloud.
// The table shows the reasons for a score under the felt, unless the game `drawsReasons` itself.

import { ginnyO } from "./ginny_o/game.js";
import { pepper } from "./pepper/game.js";
import { plugin } from "./plugin/game.js";

const BUILT_IN = new Map([
  ["pepper", pepper],
  ["ginny-o", ginnyO],
]);

export function gameFor(setup) {
  return (BUILT_IN.get(setup.ruleset) ?? plugin)();
}
