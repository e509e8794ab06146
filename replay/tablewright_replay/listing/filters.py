"""The options by which `games` and `export` choose games."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Final

import click

from tablewright.facade.audit import GameArchived, RecordedGame
from tablewright.facade.commands import Command, read_time
from tablewright.facade.rules import Refusal, find_ruleset, latest_rulesets, quote, typed_name_key
from tablewright_replay.listing.summary import CANNOT_JUDGE, Summary, summarise
from tablewright_replay.sources.walk import Walk

_STATUSES: Final = [
    "running",
    "finished",
    "resigned",
    "timed_out",
    "aborted",
    "damaged",
    CANNOT_JUDGE,
]
_ID_OR_NUMBER: Final = re.compile(r"\s*[0-9a-fA-F]+\s*")


@dataclass(frozen=True)
class Filters:
    game: str | None
    statuses: Sequence[str]
    players: Sequence[str]
    labels: Sequence[str]
    since: datetime | None
    until: datetime | None

    def choose(self, walk: Walk, places: Sequence[str]) -> Iterator[tuple[RecordedGame, Summary]]:
        if self.game is None or self.game in latest_rulesets():
            games = walk.every_game(places, empty_log_is_fine=True)
        else:  # An id or a number.
            games = walk.wanted_game(places, self.game)
        for game in games:
            with walk.carrying_on(), suppress(GameArchived):
                summary = summarise(game)
                if self._accepts(summary):
                    yield game, summary

    def _accepts(self, game: Summary) -> bool:
        names = {typed_name_key(name) for name in game.players}
        labels = {*game.labels, *(f"{key}={value}" for key, value in game.labels.items())}
        statuses = {game.status, game.progress, game.cut_short()}
        created = game.created
        return (
            (self.game not in latest_rulesets() or self.game == game.ruleset)
            and (not self.statuses or not statuses.isdisjoint(self.statuses))
            and all(typed_name_key(player) in names for player in self.players)
            and labels.issuperset(self.labels)
            and (self.since is None or (created is not None and created >= self.since))
            and (self.until is None or (created is not None and created <= self.until))
        )


def _read_game(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is None or _ID_OR_NUMBER.fullmatch(text):
        return text
    try:
        return find_ruleset(text).name
    except Refusal:
        raise click.BadParameter(
            f"Expected {', '.join(latest_rulesets())}, a game's id or its number, but found {quote(text)}."
        ) from None


def filter_options(command: Command) -> Command:
    """Add an option for each field of `Filters`."""
    options = [
        click.option(
            "--game",
            metavar="NAME|ID",
            callback=_read_game,
            help="Only the games of this name. Or one game, by its id, the start of that, or its number.",
        ),
        click.option(
            "--status",
            "statuses",
            type=click.Choice(_STATUSES, case_sensitive=False),
            help="Resigned, timed-out and aborted games are finished too. May be repeated.",
            multiple=True,
        ),
        click.option(
            "--player",
            "players",
            metavar="NAME",
            help="A whole name, case and apostrophes aside. Repeat it for games that have them all.",
            multiple=True,
        ),
        click.option(
            "--label",
            "labels",
            metavar="KEY[=VALUE]",
            help="Repeat it for games that have them all.",
            multiple=True,
        ),
        click.option(
            "--since",
            metavar="DATE",
            callback=read_time,
            help="Created on or after this ISO date or time. UTC, unless it has an offset.",
        ),
        click.option(
            "--until", metavar="DATE", callback=read_time, help="Created on or before this one."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command
