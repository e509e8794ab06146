"""All that the standings say, in whatever form they are then written."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from tablewright.facade.commands import counted
from tablewright.facade.rules import fingerprint
from tablewright_replay.audit.ledger_report import LedgerOutcomes
from tablewright_replay.league.players import Player, Seat
from tablewright_replay.league.season import LeftOut, Season
from tablewright_replay.league.standings.results import GameResult
from tablewright_replay.league.standings.rounds import Game, SharedRound, rounds_among
from tablewright_replay.league.standings.rows import rows_by_ruleset


class Absence(NamedTuple):
    game: Game
    seat: Seat
    player: Player

    def sentence(self) -> str:
        seat = self.seat
        others = " or ".join(f"key {fingerprint(key)}" for key in seat.other_keys)
        shares = [("the bot", seat.bot_moves), (others, seat.other_keys_moves)]
        made = " and ".join(f"{maker} made {moves:,}" for maker, moves in shares if moves)
        cause = f"{made} of the seat's {counted(seat.moves, 'move')}" if made else "never sat down"
        return f"{self.player.label}: {cause}."


class Section(NamedTuple):
    """A list under the tables. Its sentences hold users' text."""

    heading: str
    items: list[tuple[str, str]]
    """Each is a game or nothing, and a sentence."""


class Report:
    def __init__(self, season: Season[GameResult], ledgers: LedgerOutcomes) -> None:
        self.season = season
        self.ledgers = ledgers
        self.rounds = rounds_among(season.games)
        self.tables = rows_by_ruleset(season.games, self.rounds, season.players)
        self.absences = [
            Absence(game, seat, season.players.of(seat))
            for game in season.games
            for seat in game.seats
            if seat.is_absent()
        ]
        self._counted = {game.game_id for game in season.games}
        self._given = self._counted | {game.game for game in season.left_out}

    def summary(self) -> str:
        season = self.season
        event = f" of the event {season.event}" if season.event else ""
        rounds = sum(len(each.games) > 1 for each in self.rounds)
        shared = f", with {counted(rounds, 'round')} on the same deals" if rounds else ""
        return f"Counted {counted(len(season.games), 'game')}{event}{shared}."

    def ledger_lines(self) -> list[Text]:
        if self.season.event and self.ledgers.event is None:
            return [Text("Only --ledger can show that no game of the event is missing.", "yellow")]
        return self.ledgers.lines()

    def missing_from(self, shared: SharedRound) -> list[str]:
        return [game_id for game_id in shared.listed if game_id not in self._given]

    def remarks(self) -> list[str]:
        return [*self.season.players.remarks(), *self._second_seats()]

    def sections(self) -> list[Section]:
        left_out = list(dict.fromkeys(map(self._left_out, self.season.left_out)))
        missing = [
            (game_id, f"It is in round {number}, but in no source, or a filter leaves it out.")
            for number, shared in enumerate(self.rounds, 1)
            for game_id in self.missing_from(shared)
        ]
        absences = [(each.game.game_id, each.sentence()) for each in self.absences]
        sections = [
            Section("Games not counted", left_out),
            Section("Games missing from their rounds", missing),
            Section("Seats that earn their player nothing", absences),
            Section("Players to check", [("", remark) for remark in self.remarks()]),
        ]
        return [section for section in sections if section.items]

    def _left_out(self, game: LeftOut) -> tuple[str, str]:
        sentence = f"{game.why.replace('_', ' ').capitalize()}. {game.message}"
        if game.game in self._counted:
            sentence += f" That is the copy in {game.source}, and another counts."
        return game.game, sentence

    def _second_seats(self) -> Iterator[str]:
        """Whoever holds two seats at one set of deals sees cards that they should not."""
        places = [(f"round {at}", each.games) for at, each in enumerate(self.rounds, 1)]
        alone = [game for game in self.season.games if game.result.round is None]
        for place, games in [*places, *((f"the game {game.game_id}", [game]) for game in alone)]:
            seats = (seat for game in games for seat in game.seats if not seat.never_sat)
            for player, count in Counter(map(self.season.players.of, seats)).items():
                if count > 1:
                    yield f"{player.label} held {count} seats in {place}."
