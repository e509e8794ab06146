// The strip above the table: each seat's clock, who holds the seat, and any pause.

const HOLDERS = { player: "present", away: "bot plays", bot: "bot", empty: "empty", out: "out" };

function showSeats(picture) {
  const hasClocks = game.names.some((_, seat) => picture[`clock${seat}`]);
  const cell = (holder, seat) =>
    html(
      "li",
      { class: classes(picture.turn === seat && "turn", holder === "away" && "away") },
      playerName(seat),
      hasClocks && html("b", { title: "Time left: any free time, then the reserve" }, picture[`clock${seat}`] ?? "–"),
      picture.isPaused && picture.turn === seat ? html("span", { class: "tag" }, "paused") : html("span", {}, HOLDERS[holder]),
    );
  byId("seats").hidden = !picture.holders;
  byId("seats").replaceChildren(html("ul", {}, (picture.holders ?? []).map(cell)));
}
