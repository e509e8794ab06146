"""Putting the games of one file or stream together."""

import tempfile
from typing import BinaryIO, Final

_FEWEST_SCORE_COLUMNS: Final = 4


class Joiner:
    """It writes each game as it comes."""

    def __init__(self, stream: BinaryIO, opening: bytes = b"", between_games: bytes = b"") -> None:
        self._stream = stream
        self._before_next = opening
        self._between_games = between_games

    def add(self, game: bytes) -> None:
        self._stream.write(self._before_next + game)
        self._before_next = self._between_games

    def finish(self) -> None:
        return

    def close(self) -> None:
        return


class ScoreColumnsJoiner(Joiner):
    """For rows of CSV that end in their scores.

    The heading needs a column for each side of the largest game, so the rows wait in a temporary file.
    """

    def __init__(self, stream: BinaryIO, headings: list[str]) -> None:
        super().__init__(stream)
        self._headings = headings
        self._columns = _FEWEST_SCORE_COLUMNS
        self._rows = tempfile.SpooledTemporaryFile(2**20)  # noqa: SIM115

    def add(self, game: bytes) -> None:
        self._columns = max(self._columns, _scores_in(game))
        self._rows.write(game)

    def finish(self) -> None:
        headings = [*self._headings, *(f"score_{side}" for side in range(self._columns))]
        self._stream.write(",".join(headings).encode() + b"\r\n")
        self._rows.seek(0)
        for row in self._rows:
            self._stream.write(row.rstrip() + b',""' * (self._columns - _scores_in(row)) + b"\r\n")

    def close(self) -> None:
        self._rows.close()


def _scores_in(rows: bytes) -> int:
    """Of the last row. The cell before the scores is text, and so is quoted."""
    return rows.rpartition(b'"')[2].count(b",")
