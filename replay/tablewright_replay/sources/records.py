"""A file of one record, or of several one after another. docs/records.md specifies the format."""

from collections.abc import Iterator
from typing import Any, Final, TextIO

from tablewright.facade.audit import (
    MAX_ENTRIES,
    Claim,
    Link,
    RecordGame,
    Source,
    is_id_of,
    json_lines,
)
from tablewright_replay.errors import BadInput
from tablewright_replay.sources import json_fields

MAX_LINE_BYTES: Final = 2**20
MAX_RECORD_BYTES: Final = 256 * 2**20


class RecordSource(Source):
    def __init__(self, name: str, file: TextIO) -> None:
        self.name = name
        self._file = file
        self._line_number = 0
        self._bytes_in_record = 0
        self._keys: dict[str, bytes] = {}

    def keys(self) -> dict[str, bytes]:
        return self._keys

    def games(self) -> Iterator[RecordGame]:
        lines = self._lines()
        for number, line in enumerate(lines, 1):
            self._bytes_in_record = 0
            yield RecordGame(self.name, number, self._read_record(line, lines))

    def _lines(self) -> Iterator[str]:
        """A byte that is no text comes as a NUL, which spoils its line's JSON as any damage does."""
        while line := self._file.readline(MAX_LINE_BYTES + 1):
            self._line_number += 1
            self._bytes_in_record += len(line)
            if len(line) > MAX_LINE_BYTES:
                raise self._bad(f"a line has at most {MAX_LINE_BYTES // 2**20} MiB")
            if self._bytes_in_record > MAX_RECORD_BYTES:
                raise self._bad(f"a record has at most {MAX_RECORD_BYTES // 2**20} MiB")
            # Joining files that each start with a byte order mark leaves some in the middle.
            if text := line.lstrip("\ufeff").strip(" \t\r\n"):
                yield text

    def _read_record(self, first_line: str, lines: Iterator[str]) -> Claim:
        try:
            game_id, finished, keys, proof = _read_header(first_line)
        except ValueError as error:
            bad = self._bad(f"expected a record's first line, but {error}")
            is_cut = first_line.count("{") > first_line.count("}") and next(lines, None) is None
            raise (self._cut_off() if is_cut else bad) from None
        self._keys.update({key_id: key for key_id, key in keys if is_id_of(key_id, key)})
        return Claim(game_id, finished, keys, self._read_links(game_id, lines), carried_proof=proof)

    def _read_links(self, game_id: str, lines: Iterator[str]) -> list[Link]:
        """A line that is no entry becomes an empty one, for the audit to find in its turn."""
        links: list[Link] = []
        for line in lines:
            fields: dict[str, Any] = {}
            try:
                fields = json_fields.parse_object(line)
                entry = json_fields.bytes_field(fields, "entry")
                signature = json_fields.bytes_field(fields, "signature")
            except ValueError:
                if fields.get("end") == json_lines.FORMAT:
                    return links
                if fields.get("format") == json_lines.FORMAT:
                    break
                entry = signature = b""
            if len(links) == MAX_ENTRIES:
                raise self._bad(f"a record has at most {MAX_ENTRIES:,} entries")
            links.append(Link(game_id, len(links), entry, signature))
        raise self._cut_off()

    def _cut_off(self) -> BadInput:
        return BadInput(
            f"The record {self.name} is cut off at line {self._line_number}: its end line is lost."
        )

    def _bad(self, cause: str) -> BadInput:
        return BadInput(f"Cannot read {self.name}, line {self._line_number}: {cause}.")


def _read_header(line: str) -> tuple[str, bool, list[tuple[str, bytes]], object]:
    header = json_fields.parse_object(line)
    if header.get("format") != json_lines.FORMAT:
        raise ValueError(f"its `format` is not '{json_lines.FORMAT}'")
    json_fields.check_version(header, json_lines.VERSION)
    if not isinstance(header.get("finished"), bool):
        raise ValueError("its `finished` is not true or false")
    game_id, keys = json_fields.game_id_field(header), json_fields.keys_field(header)
    return game_id, header["finished"], keys, header.get("ledger")
