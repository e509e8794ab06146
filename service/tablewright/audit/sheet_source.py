"""A file of score sheets."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tablewright.audit.host_actions import host_action
from tablewright.audit.player_keys import check_keys
from tablewright.audit.source import Position, RecordedGame, Source
from tablewright.audit.trust import Trust
from tablewright.audit.verdict import Finding, Verdict, move_at
from tablewright.checks.flaws import by_the_rules_of
from tablewright.engine.game import ABORT, RESIGN
from tablewright.games.refusal import Reason, Refusal
from tablewright.sheets.games import split_games
from tablewright.sheets.lines import SheetLine
from tablewright.sheets.reader import SheetReader


class SheetGame(RecordedGame):
    def __init__(self, source: str, number: int, lines: list[SheetLine]) -> None:
        self.source = source
        self.number = number
        self.game_id = None
        self._lines = lines

    def game_named(self) -> str:
        """As its `game` line spells it."""
        return self._lines[0].game_and_version()[0]

    def audit(self, trust: Trust) -> Verdict:
        verdict = Verdict(self.source, self.number, None)
        reader, sent_for = SheetReader(self._lines), Counter[tuple[str | None, int | None]]()
        try:
            for step in reader.steps():
                if step.action is None:
                    continue
                sent_for[step.sender or "seat", step.seat] += 1
                if step.sender == "host" and (step.action is RESIGN or step.action is ABORT):
                    assert reader.game is not None
                    action = host_action(reader.game.position, step.action, step.seat)
                    verdict.host_actions.append(action)
        except Refusal as refusal:
            if refusal.reason in (Reason.UNKNOWN_RULESET, Reason.PLUGIN_FAULT):
                verdict.unjudged = _finding(refusal, reader)
            else:
                verdict.finding = _finding(_with_doubt(refusal, reader), reader)
        if reader.ruleset is not None:
            verdict.ruleset = reader.ruleset.name
        if (game := reader.game) is not None:
            verdict.players, verdict.positions = game.names(), game.position + 1
            verdict.own_moves, verdict.host_moves, verdict.timeouts, verdict.bot_moves = (
                [sent_for[sender, seat] for seat in range(game.table.players)]
                for sender in ("seat", "host", "clock", "bot")
            )
            verdict.note_result(game)
            verdict.key_checks = list(check_keys(trust.player_keys, verdict.players, None))
        return verdict

    def positions(self, verdict: Verdict) -> Iterator[Position]:
        reader = SheetReader(self._lines)
        latest: Position | None = None
        with suppress(Refusal):  # The verdict tells of it.
            game = reader.start()
            latest = Position(game.copy(), [])
            for step in reader.steps():
                if step.action is None:
                    latest = replace(latest, game=game.copy(), events=latest.events + step.events)
                else:
                    yield latest
                    latest = Position(game.copy(), step.events, step.seat, step.action, step.sender)
        if latest is not None:
            yield latest
        elif reader.game is not None:
            yield Position(reader.game, [])


def _with_doubt(refusal: Refusal, reader: SheetReader) -> Refusal:
    if reader.ruleset is None or refusal.reason is Reason.UNREADABLE_LINE:
        return refusal
    theirs = "the one that the game was played with"
    return refusal.reworded(by_the_rules_of(reader.ruleset.name, refusal.message, theirs))


def _finding(refusal: Refusal, reader: SheetReader) -> Finding:
    game, step, move = reader.game, reader.refused, None
    if game is not None and step is not None and step.action is not None:
        move = move_at(game, step.seat, step.action, step.sender)
    return Finding(refusal.code, refusal.message, line=reader.line, move=move)


class SheetSource(Source):
    when_empty = " It is no record or log, and a sheet needs a line such as `game pepper`."

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._text = text

    def games(self) -> Iterator[SheetGame]:
        for number, lines in enumerate(split_games(self._text), 1):
            yield SheetGame(self.name, number, lines)
