"""The result of a match, as a document and as text."""

from dataclasses import asdict
from typing import Any

from tablewright.facade.commands import safe
from tablewright.facade.rules import STRONG
from tablewright_replay.contest.intervals import rate, share
from tablewright_replay.contest.paired_games import Contest, Tally


def document(contest: Contest, tallies: list[Tally]) -> dict[str, Any]:
    game = contest.new_game()
    games, hands = [each.games for each in tallies], [each.hands for each in tallies]
    leads = [each.lead for each in tallies]
    swing = max(float(sum(each.margins for each in tallies)) / sum(games), 1)
    by_the_hand = game.ruleset.has_hands
    asks_for_strong = STRONG in (contest.player, contest.opponent)
    return {
        "game": contest.game,
        "players": contest.players,
        "sides": len(game.table.scores),
        "table_rules": game.ruleset.rules_of(game.table),
        "player": contest.player,
        "opponent": contest.opponent,
        "strong_is_quick": asks_for_strong and not game.ruleset.advisor.can_sample(),
        "seed": contest.seed,
        "deals": len(tallies),
        "games": sum(games),
        "hands": sum(hands) if by_the_hand else None,
        "games_won": asdict(share([each.wins for each in tallies], games)),
        "points_a_game": asdict(rate(leads, games, swing)),
        "points_a_hand": asdict(rate(leads, hands, swing)) if by_the_hand else None,
    }


def lines(result: dict[str, Any]) -> list[str]:
    hands = "" if result["hands"] is None else f", {result['hands']:,} hands"
    rows = [
        _row("games won", result["games_won"], ".1%", f"{1 / result['sides']:.1%}"),
        _row("points a game", result["points_a_game"], "+.2f", "0"),
    ]
    if result["points_a_hand"] is not None:
        rows.append(_row("points a hand", result["points_a_hand"], "+.2f", "0"))
    one_bot = f"{result['game']} has no `sample`, so it has one bot, which answers for strong too."
    return [
        safe(f"{result['player']} against {result['opponent']}"),
        f"{result['game']}, {result['players']} players, seed {result['seed']}: "
        f"{result['deals']:,} deals, {result['games']:,} games{hands}",
        *([one_bot] if result["strong_is_quick"] else []),
        "",
        f"{'':<14}{'result':>9}{'95% interval':>22}{'if equal':>11}",
        *rows,
    ]


def _row(title: str, estimate: dict[str, float], form: str, if_equal: str) -> str:
    interval = f"{estimate['low']:{form}} to {estimate['high']:{form}}"
    return f"{title:<14}{format(estimate['mean'], form):>9}{interval:>22}{if_equal:>11}"
