"""The formats of `export`. docs/commands.md describes each."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO, Final

from tablewright.facade import audit
from tablewright.facade.commands import safe
from tablewright.facade.rules import ALL_SEEING, RESIGN, write_event
from tablewright.facade.telling import wording
from tablewright.v1 import game_pb2
from tablewright_replay.audit.round_report import round_sentences
from tablewright_replay.errors import BadInput
from tablewright_replay.export import results
from tablewright_replay.export.joining import Joiner, ScoreColumnsJoiner
from tablewright_replay.output.clock_and_seat_fields import action_text, table_fields
from tablewright_replay.output.spreadsheet import csv_row
from tablewright_replay.output.times import iso_time, moment_of
from tablewright_replay.renderers.lookup import renderer_for
from tablewright_replay.viewing import clocks_and_seats

_MOVE_FIELDS: Final = [
    *["game_id", "number", "game", "position", "time"],
    *["seat", "player", "sender", "action", "note"],
]


@dataclass(frozen=True)
class Format:
    suffix: str
    write: Callable[[audit.RecordedGame, audit.Verdict], Iterator[bytes]]
    joiner: Callable[[BinaryIO], Joiner] = Joiner
    keeps_unsound_games: bool = False
    """Only a record does: in any other format, a tampered game would look like a shorter, sound one."""


def _write_record(game: audit.RecordedGame, verdict: audit.Verdict) -> Iterator[bytes]:
    if not isinstance(game, audit.SignedGame):
        raise BadInput(
            f"{game.source} holds score sheets, which are not signed and make no record."
        )
    return game.record_lines(verdict)


def _write_sheet(game: audit.RecordedGame, verdict: audit.Verdict) -> Iterator[bytes]:
    scores = None
    for position in game.positions(verdict):
        lines = [f"# {position.sender}'s note: {safe(position.note)}"] if position.note else []
        if scores is None:
            lines += audit.header_lines(position.game) + _provenance(position, verdict)
            scores = position.game.table.scores
        played = audit.event_lines(position.game, position.events, scores, spaced=True)
        news = [
            safe(f"# {wording.plain(text, position.game.names())}")
            for text in clocks_and_seats.news(position)
        ]
        own = _own_lines(position)
        lines += _attributed(played[:own], position) + news + played[own:]
        scores = position.game.table.scores
        yield "".join(f"{line}\n" for line in lines).encode()


def _own_lines(position: audit.Position) -> int:
    """How many of a position's lines tell its action. The rest are the deals and draws after it."""
    return int(position.action is not None and position.is_move)


def _attributed(lines: list[str], position: audit.Position) -> list[str]:
    """The move's own line, if there is one, says who sent it if that was not the seat."""
    if lines and position.is_by_other_key:
        return [f"{lines[0]}  # signed by another key than the seat's, {position.signed_by}"]
    if not lines or position.sender in (None, "seat"):
        return lines
    sent = f"{lines[0]}  # sent by the {position.sender}"
    if position.sender != "clock":
        return [sent]
    result = "This is a loss on time." if position.action is RESIGN else "The bot makes this move."
    return [f"# Time is up. {result}", sent]


def _provenance(start: audit.Position, verdict: audit.Verdict) -> list[str]:
    if verdict.game_id is None:
        return []
    return [
        f"# id {safe(verdict.game_id)}, created {iso_time(moment_of(start.time_ms))}",
        *(f"# {sentence}" for sentence in round_sentences(verdict)[:1]),
        *(safe(f"# {name} {text}") for name, text in clocks_and_seats.setup_facts(start)),
        *(safe(f"# label {key}={value}") for key, value in verdict.labels.items()),
    ]


def _move(position: audit.Position, verdict: audit.Verdict) -> dict[str, Any]:
    game, seat, action = position.game, position.seat, position.action
    values = [
        *[verdict.game_id, verdict.number, game.ruleset.name, position.number],
        iso_time(moment_of(position.time_ms)),
        *[seat, None if seat is None else game.names()[seat], position.sender],
        None if action is None else action_text(game.ruleset, action),
        position.note,
    ]
    return dict(zip(_MOVE_FIELDS, values, strict=True))


def _write_json_lines(game: audit.RecordedGame, verdict: audit.Verdict) -> Iterator[bytes]:
    positions = list(game.positions(verdict))
    has_table = clocks_and_seats.has_table(positions)
    renderer = renderer_for(positions[0].game.ruleset, verdict.players)
    for position in positions:
        table, ruleset = position.game.table, position.game.ruleset
        line = _move(position, verdict)
        if position.action is None:
            line["players"], line["labels"] = verdict.players, verdict.labels
            line["table_rules"] = ruleset.rules_of(table)
        written = [
            write_event(ruleset, ruleset.notation.as_known(event), ALL_SEEING)
            for event in position.events
        ]
        line["events"] = [
            renderer.as_json(
                game_pb2.Event.FromString(event),
                always_print_fields_with_no_presence=True,
                preserving_proto_field_name=True,
            )
            for event in written
        ]
        line["scores"] = table.scores
        line |= table_fields(position) if has_table else {}
        yield json.dumps(line).encode() + b"\n"


def _write_csv(game: audit.RecordedGame, verdict: audit.Verdict) -> Iterator[bytes]:
    for position in game.positions(verdict):
        scores = position.game.table.scores
        lines = audit.event_lines(position.game, position.events, scores)
        chances = lines[_own_lines(position) :]
        move = _move(position, verdict)
        if position.is_by_other_key:
            move["sender"] = "other_key"
        yield csv_row([*move.values(), "; ".join(chances), *scores])


FORMATS: Final = {
    "record": Format(".record.jsonl", _write_record, keeps_unsound_games=True),
    "sheet": Format(".txt", _write_sheet, partial(Joiner, between_games=b"\n")),
    "jsonl": Format(".jsonl", _write_json_lines),
    "csv": Format(
        ".csv", _write_csv, partial(ScoreColumnsJoiner, headings=[*_MOVE_FIELDS, "chance"])
    ),
    "results": Format(
        ".results.csv", results.write_results, partial(Joiner, opening=results.OPENING)
    ),
}
