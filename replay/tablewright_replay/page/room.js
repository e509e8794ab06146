// A plug-in's table keeps one size through the game.

/** In characters. A card takes two, as it did in the game's own text. */
function lengthOf(line) {
  return sentence(line, () => "..").reduce((sum, part) => sum + [...(part.textContent ?? part)].length, 0);
}

/** The room that the largest picture needs. */
const room = (() => {
  const valuesOf = (name) =>
    game.viewers.flatMap((each) =>
      Object.keys(each.items).filter((item) => name.test(item)).flatMap((item) => changes(each, item).map(([, value]) => value)),
    );
  const most = (numbers) => numbers.reduce((one, other) => Math.max(one, other ?? 0), 1);
  const lines = [...new Set(valuesOf(/^line\d+$/))].filter(Boolean);
  return {
    "--lines": most(valuesOf(/^lines$/)),
    "--rows": most(valuesOf(/^rows$/)),
    "--columns": most(lines.map(lengthOf)),
    "--folded-columns": most(lines.flatMap(partsOf).map(lengthOf)),
  };
})();

for (const [name, value] of Object.entries(room)) byId("table").style.setProperty(name, value);
