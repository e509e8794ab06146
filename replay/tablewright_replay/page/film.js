// The game as the page holds it. The page's scripts are joined into one module, after the shared drawing.

const game = JSON.parse(document.getElementById("game").textContent);
const lastFrame = game.moves.length - 1;

/** A move's own frame. After it may come the next deal, and a frame for each table action. */
function frameOf(move) {
  return game.moves.indexOf(Math.max(0, Math.min(move, game.moves[lastFrame])));
}

/** Where an item changes for one viewer: a list of [frame, value]. picture_changes.py writes them. */
function changes(viewer, item) {
  const track = game.tracks[viewer.items[item]] ?? [];
  return Array.from({ length: track.length / 2 }, (_, index) => [
    track[2 * index],
    game.values[track[2 * index + 1]],
  ]);
}

function valueAt(viewer, item, frame) {
  const track = game.tracks[viewer.items[item]] ?? [];
  let [low, high] = [0, track.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (track[2 * middle] <= frame) low = middle + 1;
    else high = middle;
  }
  return low ? game.values[track[2 * low - 1]] : null;
}

/** All that one viewer is shown at one frame. */
function pictureAt(viewer, frame) {
  const items = Object.keys(viewer.items).map((item) => [item, valueAt(viewer, item, frame)]);
  return { ...Object.fromEntries(items), seat: viewer.seat };
}
