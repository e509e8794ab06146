// The score chart: a stepped line for each side, told apart by its dashes and its mark.

const CHART = { width: 360, height: 170, left: 34, right: 14, top: 10, bottom: 22 };
const DASHES = [null, "7 3", "2 3", "9 3 2 3"];
const MOST_MARKS = 10;

function roundStep(span) {
  const power = 10 ** Math.floor(Math.log10(Math.max(span, 4) / 4));
  return power * [1, 2, 5, 10].find((factor) => span / (power * factor) <= 5);
}

function ticks(low, high) {
  const step = roundStep(high - low);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Draws the chart, and returns a function that moves its cursor to a frame. */
function drawChart(history, goToMove) {
  const { width, height, left, right, top, bottom } = CHART;
  const all = history.flatMap(([, scores]) => scores);
  const [low, high] = [Math.min(0, ...all), Math.max(1, ...all)];
  const moves = Math.max(1, game.moves[lastFrame]);
  const x = (move) => left + (move / moves) * (width - left - right);
  const y = (score) => top + ((high - score) / (high - low)) * (height - top - bottom);

  const line = (side) => {
    const points = history
      .filter(([, scores], index) => !index || scores[side] !== history[index - 1][1][side])
      .map(([frame, scores]) => [x(game.moves[frame]), y(scores[side])]);
    const path = `M${points[0]}${points.map(([across, down]) => `H${across}V${down}`).join("")}H${x(moves)}`;
    const every = Math.ceil(points.length / MOST_MARKS);
    const marked = points.filter((_, index) => (points.length - 1 - index) % every === 0);
    return svg(
      "g",
      { class: sideColour(side) },
      svg("path", { class: "line", d: path, "stroke-dasharray": DASHES[side % DASHES.length] }),
      marked.map((point) => svg("path", { d: sideShape(side), transform: `translate(${point}) scale(.8)` })),
    );
  };

  const cursor = svg("path", { class: "cursor", d: `M0 ${top - 6}V${height - bottom + 4}` });
  const finals = history.at(-1)[1].map((score, side) => `${game.sides[side].map((seat) => game.names[seat]).join(" and ")} ${score}`);
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Scores by move, ending at ${finals.join(", ")}` },
    ticks(low, high).map((score) => [
      svg("path", { class: classes("grid", !score && "zero"), d: `M${left} ${y(score)}H${width - right}` }),
      svg("text", { x: left - 6, y: y(score) + 4, "text-anchor": "end" }, signed(score, "")),
    ]),
    ticks(0, moves).map((move) =>
      svg("text", { x: x(move), y: height - 4, "text-anchor": "middle" }, move || "move"),
    ),
    cursor,
    game.sides.map((_, side) => line(side)),
  );
  chart.addEventListener("click", (event) => {
    const box = chart.getBoundingClientRect();
    const across = ((event.clientX - box.left) / box.width) * width;
    goToMove(Math.round(((across - left) / (width - left - right)) * moves));
  });
  byId("chart").replaceChildren(chart);
  return (frame) => cursor.setAttribute("transform", `translate(${x(game.moves[frame])})`);
}
