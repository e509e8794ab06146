"""The standings for other programs: JSON, and CSV for a spreadsheet."""

import codecs
from base64 import b64encode
from collections.abc import Iterator
from typing import Any, Final

from tablewright_replay.league.standings.report import Absence, Report
from tablewright_replay.league.standings.rounds import Deal
from tablewright_replay.league.standings.rows import Row
from tablewright_replay.output.spreadsheet import csv_row

_COLUMNS: Final = (
    *("game", "place", "player", "fingerprint", "games", "wins", "points"),
    *("moves", "own_moves", "own_share", "matchpoints", "available", "score", "above_field"),
)


def as_document(report: Report) -> dict[str, Any]:
    return {
        "standings": list(_rows(report)),
        "counted": [game.game_id for game in report.season.games],
        "left_out": [game.as_json() for game in report.season.left_out],
        "absences": list(map(_absence, report.absences)),
        "remarks": report.remarks(),
        "rounds": [
            {
                "games": shared.listed,
                "missing": report.missing_from(shared),
                "deals": list(map(_deal, shared.deals())),
            }
            for shared in report.rounds
        ],
        **report.ledgers.as_json(),
    }


def as_csv(report: Report) -> bytes:
    """It starts with a byte order mark, as an export's results do."""
    rows = [csv_row(row[column] for column in _COLUMNS) for row in _rows(report)]
    return b"".join([codecs.BOM_UTF8, f"{','.join(_COLUMNS)}\r\n".encode(), *rows])


def _rows(report: Report) -> Iterator[dict[str, Any]]:
    for ruleset, rows in report.tables.items():
        yield from ({"game": ruleset, **_row(row)} for row in rows)


def _row(row: Row) -> dict[str, Any]:
    total, share = row.total, row.total.share()
    return {
        "place": row.place,
        "player": row.player.name,
        "fingerprint": row.player.fingerprint,
        "public_key": b64encode(row.player.key).decode() or None,
        "games": row.games,
        "wins": row.wins,
        "points": row.points,
        "moves": row.moves,
        "own_moves": row.own_moves,
        "own_share": row.own_moves / row.moves if row.moves else None,
        "matchpoints": None if share is None else float(total.matchpoints),
        "available": total.available,
        "score": None if share is None else float(share),
        "above_field": None if share is None else float(total.above_field),
    }


def _absence(absence: Absence) -> dict[str, Any]:
    seat = absence.seat
    return {
        "game_id": absence.game.game_id,
        "seat": seat.number,
        "player": absence.player.name,
        "fingerprint": absence.player.fingerprint,
        "moves": seat.moves,
        "bot_moves": seat.bot_moves,
        "other_keys_moves": seat.other_keys_moves,
    }


def _deal(deal: Deal) -> dict[str, Any]:
    results = [
        {
            "game_id": game.game_id,
            "points": game.result.scores if hand is None else hand.points,
            "matchpoints": [score.halves / 2 for score in scores],
            "above_field": [score.excess / score.divisor for score in scores],
        }
        for game, hand, scores in deal.results
    ]
    return {"deal": deal.number, "results": results}
