"""Bytes become text here, for every file that a user types or saves.

A file is UTF-8, UTF-16 or UTF-32, told apart as JSON does it. Any other is refused, and never guessed.
"""

import codecs
import io
import json
from typing import BinaryIO, TextIO

# The decoder works a block at a time, so its own error could not name the line. No text holds a NUL.
codecs.register_error("tablewright.nul", lambda error: ("\0", error.end))


class NotText(ValueError):
    """The message names the line and the remedy. It shows no content, which may be a secret."""


def decode(data: bytes) -> str:
    r"""A whole file, with `\n` for each line break.

    >>> decode("Zoë\r\n".encode("utf-16"))
    'Zoë\n'
    """
    text = unchecked_text(io.BytesIO(data), data).read()
    if "\0" in text:
        line = 1 + text.count("\n", 0, text.index("\0"))
        raise NotText(f"line {line} is not Unicode text. Save the file as UTF-8")
    return text


def unchecked_text(file: BinaryIO, first_bytes: bytes) -> TextIO:
    """For a file that is read in parts. What is no text comes as a NUL."""
    return io.TextIOWrapper(file, json.detect_encoding(first_bytes), "tablewright.nul")
