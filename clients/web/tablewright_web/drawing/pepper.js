// A Pepper table: the viewer sits at the bottom, and play goes clockwise.

import { icon, inlineCard, playingCard, SUITS } from "./cards.js";
import { classes, html, lineUp, plate, playerName } from "./elements.js";

const PLACES = {
  2: ["south", "north"],
  3: ["south", "west", "east"],
  4: ["south", "west", "north", "east"],
};

function placeOf(seat, picture) {
  const players = lineUp.names.length;
  const bottom = picture.seat ?? (players === 2 ? 1 : 2);
  return PLACES[players][(seat - bottom + players) % players];
}

export function tricksOf(picture) {
  const tricks = [];
  while (picture[`trick${tricks.length}`]) {
    const [leader, winner, ...cards] = picture[`trick${tricks.length}`];
    tricks.push({ leader, winner, cards });
  }
  return tricks;
}

/** "host" or "bot", if one of them made the move that `isAmong` looks for. */
function makerOf(picture, isAmong) {
  return Object.keys(picture.madeBy).find((maker) => isAmong(picture.madeBy[maker]));
}

function makerTag(picture, isAmong) {
  const maker = makerOf(picture, isAmong);
  return (
    maker &&
    html("span", { class: "host", title: `Sent by the ${maker}, not by the player` }, `by ${maker}`)
  );
}

function callTag(picture, round, seat) {
  return makerTag(picture, ({ calls }) =>
    calls.some((call) => call[0] === round && call[1] === seat),
  );
}

function openerOf(picture) {
  return (picture.deal[1] + 1) % lineUp.names.length;
}

function drawSeat(seat, picture, tricks, ownHand) {
  const won = tricks.filter((trick) => trick.winner === seat).length;
  const bidder = makerOf(picture, ({ contract }) => contract);
  const roles = [
    picture.deal[0] && seat === picture.deal[1] && "dealer",
    picture.deal[0] &&
      !picture.contract &&
      seat === openerOf(picture) &&
      (picture.auction.length ? "opened" : "opens"),
    seat === picture.contract?.[0] && `bid ${picture.contract[1]}${bidder ? ` by ${bidder}` : ""}`,
    won && `${won} ${won === 1 ? "trick" : "tricks"}`,
  ];
  return html(
    "div",
    { class: `seat ${placeOf(seat, picture)}`, role: "group", "aria-label": lineUp.names[seat] },
    plate(seat, picture),
    (seat === picture.seat && ownHand) ||
      html("div", { class: "hand" }, picture[`hand${seat}`].map(playingCard)),
    html(
      "div",
      { class: "roles" },
      roles.filter(Boolean).map((role) => html("span", {}, role)),
    ),
  );
}

function drawMiddle(picture, trick) {
  const pieces = lineUp.names.map((_, seat) => {
    const place = placeOf(seat, picture);
    const attributes = (...more) => ({
      class: classes(place, ...more),
      role: "group",
      "aria-label": lineUp.names[seat],
    });
    if (!trick) {
      const round = picture.auction.findLastIndex((calls) => calls[seat]);
      if (round < 0) return null;
      const call = picture.auction[round][seat];
      const said = /\d/.test(call) ? `bid ${call}` : call;
      return html(
        "div",
        attributes("call", call === "pass" && "passed"),
        said,
        callTag(picture, round, seat),
      );
    }
    if (!trick.cards[seat]) return null;
    const isLast =
      (trick.leader + trick.cards.filter(Boolean).length - 1) % lineUp.names.length === seat;
    const label = seat === trick.winner ? "wins" : seat === trick.leader && "led";
    return html(
      "div",
      attributes("played", isLast && "fresh", seat === trick.winner && "winning"),
      playingCard(trick.cards[seat]),
      label && html("span", { class: "label" }, label),
      makerTag(picture, ({ cards }) => cards.includes(trick.cards[seat])),
    );
  });
  return html("div", { class: "middle" }, pieces);
}

function drawTrump(trump) {
  const suit = SUITS[trump - 1];
  return html(
    "div",
    { class: "trump" },
    suit && html("span", {}, icon(suit)),
    suit ? html("div", {}, html("small", {}, "Trump"), suit) : "No trump",
  );
}

/** `ownHand` takes the place of the viewer's cards, at a table where they can be played. */
export function drawTable(picture, ownHand = null) {
  const tricks = tricksOf(picture);
  return html(
    "div",
    { class: `pepper players${lineUp.names.length}` },
    picture.trump ? drawTrump(picture.trump) : null,
    lineUp.names.map((_, seat) => drawSeat(seat, picture, tricks, ownHand)),
    drawMiddle(picture, tricks.at(-1)),
  );
}

/** The hand so far, with a column for each seat. */
export function drawExtra(picture) {
  if (!picture.auction.length) return [];
  const row = (title, cells) => html("tr", {}, html("th", { scope: "row" }, title), cells);
  const called = (round) => (call, seat) =>
    html(
      "td",
      {},
      call,
      !round && seat === openerOf(picture) && html("small", {}, " opened"),
      callTag(picture, round, seat),
    );
  const named = (_, seat) => {
    if (seat !== picture.contract[0]) return html("td");
    const suit = SUITS[picture.trump - 1];
    const trump = suit ? [html("span", { class: `chip ${suit}` }, icon(suit)), ` ${suit}`] : "none";
    return html(
      "td",
      {},
      trump,
      makerTag(picture, (marks) => marks.trump),
    );
  };
  const played = (trick) => (card, seat) =>
    html(
      "td",
      { class: seat === trick.winner && "won" },
      card ? inlineCard(card) : null,
      seat === trick.leader && html("small", {}, " led"),
      seat === trick.winner && html("b", {}, " won"),
      makerTag(picture, ({ cards }) => cards.includes(card)),
    );
  return [
    html("h2", {}, `Hand ${picture.deal[0]} so far`),
    html(
      "table",
      { class: "history" },
      html(
        "tr",
        {},
        html("td"),
        lineUp.names.map((_, seat) => html("th", { scope: "col" }, playerName(seat))),
      ),
      picture.auction.map((calls, round) => row("Auction", calls.map(called(round)))),
      picture.trump ? row("Trump", lineUp.names.map(named)) : null,
      tricksOf(picture).map((trick, index) =>
        row(`Trick ${index + 1}`, trick.cards.map(played(trick))),
      ),
    ),
  ];
}
