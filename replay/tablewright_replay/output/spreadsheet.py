"""Rows for a spreadsheet, in which users' text stays text."""

import csv
import io
from collections.abc import Iterable
from typing import Final

from tablewright.facade.commands import safe

_FORMULA_STARTS: Final = tuple("=+-@＝＋－＠")


def inert(text: str) -> str:
    """
    >>> print(inert("=1+1"), inert("Bo"))
    '=1+1 Bo
    """
    text = safe(text)
    return f"'{text}" if text.lstrip().lstrip('"').startswith(_FORMULA_STARTS) else text


def csv_row(values: Iterable[object]) -> bytes:
    """All text is quoted, so a spreadsheet that divides at semicolons finds no formula inside it."""
    row = io.StringIO()
    cells = [inert(value) if isinstance(value, str) else value for value in values]
    csv.writer(row, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return row.getvalue().encode()
