// A plug-in's table keeps one size through the game. Measuring waits until the page has set the players' names.

/** Each value that the items of such names ever have, for any viewer. */
function valuesOf(names) {
  return game.viewers.flatMap((each) =>
    Object.keys(each.items).filter((item) => names.test(item)).flatMap((item) => changes(each, item).map(([, value]) => value)),
  );
}

const mostOf = (names) => valuesOf(names).reduce((one, other) => Math.max(one, other ?? 0), 1);

byId("table").style.setProperty("--rows", mostOf(/^rows$/));
queueMicrotask(() => makeRoomForLines(byId("table"), [...new Set(valuesOf(/^line\d+$/))].filter(Boolean), mostOf(/^lines$/)));

/** A layout that no frame need have, in which each zone is as full as it ever is for this viewer. */
function fullestLayout(viewer) {
  const fullest = new Map();
  const sizeOf = (zone) => JSON.stringify(zone).length;
  const changed = Object.keys(viewer.items).filter((item) => /^zone/.test(item)).flatMap((item) => changes(viewer, item));
  for (const at of new Set(changed.map(([frame]) => frame))) {
    const seen = [];
    for (const zone of zonesOf(pictureAt(viewer, at), "hand", "trick", "pile", "counter")) {
      const role = `${zone.kind} ${zone.seat}`;
      const key = `${role} ${seen.filter((each) => each === role).length}`;
      seen.push(role);
      if (!fullest.has(key) || sizeOf(zone) > sizeOf(fullest.get(key))) fullest.set(key, zone);
    }
  }
  const zones = [...fullest.values()].map((zone, at) => [`zone${at}`, zone]);
  return { ...pictureAt(viewer, lastFrame), ...Object.fromEntries(zones), zones: zones.length };
}

const fullestLayouts = game.viewers.filter(({ items }) => "zones" in items).map(fullestLayout);

/** How items wrap depends on the screen, so the heights of a layout's three rows are measured. */
function makeRoomForLayouts() {
  const table = byId("table");
  table.style.removeProperty("--layout-rows");
  const heights = fullestLayouts.map((picture) => {
    const drawn = table.appendChild(drawLayout(picture));
    const rows = getComputedStyle(drawn).gridTemplateRows.split(" ").map(parseFloat);
    drawn.remove();
    return rows;
  });
  const rows = [0, 1, 2].map((row) => `minmax(${Math.max(...heights.map((each) => each[row]))}px, auto)`);
  table.style.setProperty("--layout-rows", rows.join(" "));
}

if (fullestLayouts.length) {
  queueMicrotask(makeRoomForLayouts);
  addEventListener("resize", makeRoomForLayouts);
}
