"""The standings as one page, which has no script and loads nothing."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib.resources import files
from string import Template
from typing import Final

from tablewright.facade.rules import DIAMONDS, HEARTS, card_name, find_ruleset, suit_of
from tablewright_replay.league.standings.columns import figures, halves, headings, signed
from tablewright_replay.league.standings.report import Report, Section
from tablewright_replay.league.standings.rounds import Deal, Game, SharedRound, TableResult
from tablewright_replay.league.standings.rows import Row
from tablewright_replay.output.markup import as_markup, pinned
from tablewright_replay.renderers.duplicate import Duplicate, Hand
from tablewright_replay.renderers.lookup import duplicate_of

_ASSETS: Final = files("tablewright_replay.league.standings")
_THEME: Final = files("tablewright_web") / "drawing" / "theme.css"
_SYMBOLS: Final = " ♣♦♥♠"
"""By suit."""


def write_page(report: Report, findings: Sequence[str]) -> str:
    """It holds no date of its own, so the same games always give the same page."""
    style = _THEME.read_text("utf-8") + (_ASSETS / "page.css").read_text("utf-8")
    ledger = [(line.plain, str(line.style).rpartition(" ")[2]) for line in report.ledger_lines()]
    news = [(report.summary(), ""), *((finding, "red") for finding in findings), *ledger]
    event = report.season.event
    return Template((_ASSETS / "page.html").read_text("utf-8")).substitute(
        policy=f"default-src 'none'; style-src {pinned(style)}; img-src data:; base-uri 'none'; "
        "form-action 'none'",
        style=style,
        title=as_markup(f"Standings: {event}" if event else "Standings"),
        news="".join(f'<p class="{colour}">{as_markup(text)}</p>' for text, colour in news),
        tables="\n".join(_table(ruleset, rows) for ruleset, rows in report.tables.items()),
        sections="\n".join(map(_section, report.sections())),
        rounds="\n".join(_round(number, each) for number, each in enumerate(report.rounds, 1)),
    )


def _name(name: str) -> str:
    return f"<bdi>{as_markup(name)}</bdi>"


def _cells(texts: Sequence[str], tag: str = "td") -> str:
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def _table(ruleset: str, rows: list[Row]) -> str:
    title = as_markup(find_ruleset(ruleset).title)
    body = "".join(
        f'<tr><td>{row.place}</td><th scope="row">{_name(row.player.label)}</th>{_cells(cells)}</tr>'
        for row, cells in zip(rows, figures(rows), strict=True)
    )
    head = _cells(["#", "Player", *headings(ruleset, rows)], "th")
    return (
        f'<section class="panel"><h2>{title}</h2>'
        f'<div class="wide" tabindex="0" role="region" aria-label="{title}"><table class="places">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div></section>"
    )


def _section(section: Section) -> str:
    items = "".join(
        f"<li>{game and f'<code>{as_markup(game)}</code> '}{as_markup(sentence)}</li>"
        for game, sentence in section.items
    )
    return f'<section class="panel notes"><h2>{section.heading}</h2><ul>{items}</ul></section>'


def _round(number: int, shared: SharedRound) -> str:
    tables = {game_id: table for table, game_id in enumerate(shared.listed, 1)}
    games = "".join(
        f"<li>Table {tables[game.game_id]} <code>{game.game_id}</code></li>"
        for game in shared.games
    )
    deals = "\n".join(_deal(deal, tables) for deal in shared.deals())
    title = as_markup(find_ruleset(shared.games[0].ruleset).title)
    return (
        f'<details class="round" open><summary><h2>Round {number}: {title}</h2></summary>'
        f'<ul class="games">{games}</ul>'
        f"{deals or '<p>No two tables that count finished the same deal.</p>'}</details>"
    )


def _deal(deal: Deal, tables: dict[str, int]) -> str:
    game, hand, _ = deal.results[0]
    title = "The whole game" if deal.number is None else f"Deal {deal.number}"
    results = "".join(_result(result, tables[result.game.game_id]) for result in deal.results)
    return (
        f'<section class="panel deal"><h3>{title}</h3>{_cards(game, hand) if hand else ""}'
        f'<div class="results">{results}</div></section>'
    )


def _duplicate(game: Game) -> Duplicate:
    duplicate = duplicate_of(game.ruleset)
    assert duplicate is not None, "it has given the game's hands"
    return duplicate


def _cards(game: Game, hand: Hand) -> str:
    dealer, hands = _duplicate(game).dealt(hand)
    seats = "".join(
        f"<li><b>Seat {seat}{', dealer' if seat == dealer else ''}</b> "
        f"{' '.join(_suits(held))}</li>"
        for seat, held in enumerate(hands)
    )
    return f'<ul class="cards">{seats}</ul>'


def _suits(cards: Sequence[int]) -> Iterator[str]:
    for suit in sorted({suit_of(card) for card in cards}, reverse=True):
        ranks = " ".join(card_name(card)[0] for card in reversed(cards) if suit_of(card) == suit)
        colour = "red" if suit in (HEARTS, DIAMONDS) else "black"
        yield f'<span class="{colour}">{_SYMBOLS[suit]}{ranks.replace("T", "10")}</span>'


def _result(result: TableResult, table: int) -> str:
    game, hand, scores = result
    points = game.result.scores if hand is None else hand.points
    sides = "".join(
        f'<tr><th scope="row">{_side(game, side)}</th><td>{points[side]}</td>'
        f"<td>{halves(Fraction(score.halves, 2))}</td>"
        f"<td>{signed(Fraction(score.excess, score.divisor))}</td></tr>"
        for side, score in enumerate(scores)
    )
    head = _cells(
        [f"Table {table}", "Points", '<abbr title="Matchpoints">MP</abbr>', "Above"], "th"
    )
    story = _winners(game) if hand is None else _summary(game, hand)
    return (
        f"<div><table><thead><tr>{head}</tr></thead><tbody>{sides}</tbody></table>"
        f"<p>{story}</p></div>"
    )


def _side(game: Game, side: int) -> str:
    """Its names in seat order, each with a word if the result is not that player's."""
    tags = {seat.number: "absent" if seat.is_absent() else "" for seat in game.seats}
    tags |= dict.fromkeys(game.result.withdrawn, "withdrew")
    return ", ".join(
        _name(name) + (f' <span class="tag">{tag}</span>' if (tag := tags.get(seat, "bot")) else "")
        for seat, name in enumerate(game.result.names)
        if game.result.side_of(seat) == side
    )


def _winners(game: Game) -> str:
    result = game.result
    won = [
        name
        for seat, name in enumerate(result.names)
        if result.side_of(seat) in result.winners and seat not in result.withdrawn
    ]
    return f"Won by {' and '.join(map(_name, won)) or 'nobody'}."


def _summary(game: Game, hand: Hand) -> str:
    seat, words = _duplicate(game).summary(hand)
    who = "" if seat is None else f"{_name(game.result.names[seat])} (seat {seat}) "
    return who + as_markup(words)
