// The latest move and the reasons for its points, short enough to stay in view below the board.

import { html, signed } from "../../drawing/elements.js";
import { sentence } from "../../drawing/story.js";

export function drawNews(lines) {
  return lines.map(([text, points]) =>
    html(
      "span",
      { class: "news" },
      points !== null && [html("b", {}, signed(points)), " "],
      sentence(text),
    ),
  );
}
