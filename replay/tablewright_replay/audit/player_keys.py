"""--player-key: reading it, and telling when the games leave it unanswered.

What is given may be a secret by mistake, so no message quotes more of it than a file's name.
"""

import os
import re
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from tablewright.facade.audit import PlayerKey, Verdict, check_player_key
from tablewright.facade.commands import counted, expand_home
from tablewright.facade.rules import Refusal, quote
from tablewright_replay.audit.trust import KEY_IN_BASE64
from tablewright_replay.errors import BadInput

_NAME_AND_KEY: Final = re.compile(f"(?:(.*)=)?({KEY_IN_BASE64.pattern})", re.DOTALL)
_FILE_NAME: Final = re.compile(r'[^{"]*\.\w{1,8}')


def read_player_keys(given: Sequence[str]) -> list[PlayerKey]:
    return list(dict.fromkeys(map(_read_player_key, given)))


def _read_player_key(given: str) -> PlayerKey:
    """From `[NAME=]KEY`. A name, a path and base64 may each hold `=`."""
    if spelt_out := _NAME_AND_KEY.fullmatch(given.strip()):
        name, key = spelt_out[1], _decoded(spelt_out[2])
    else:
        name, path = _name_and_path(given)
        key = _read_file(path)
    if name is not None and not name.strip():
        raise BadInput("--player-key has no name before its `=`.")
    try:
        check_player_key(key, "The key given with --player-key")
    except Refusal as refusal:
        raise BadInput(f"{refusal.code}: {refusal.message}") from None
    return PlayerKey(key, name)


def _decoded(text: str) -> bytes:
    key = b64decode(text)
    if b64encode(key).decode() != text:
        raise BadInput("The key given with --player-key is not standard padded base64.")
    return key


def _name_and_path(given: str) -> tuple[str | None, str]:
    if os.path.lexists(given):
        return None, given
    for equals in re.finditer("=", given):
        if os.path.lexists(path := expand_home(given[equals.end() :])):
            return given[: equals.start()], path
    missing = given.rpartition("=")[2]
    if _FILE_NAME.fullmatch(missing):
        raise BadInput(f"There is no file {missing}.")
    raise BadInput(
        "--player-key takes a public key in base64 (44 characters, the last of them `=`), or the "
        "name of a key file that exists. Either may follow `NAME=`."
    )


def _read_file(path: str) -> bytes:
    import tablewright_client  # Other audits need not load gRPC.

    try:
        return tablewright_client.PlayerKey.load(path).public_key
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise BadInput(str(error)) from None


class KeyTally:
    """An audit must not pass for a key's, if it has checked nothing against that key."""

    def __init__(self, keys: Sequence[PlayerKey]) -> None:
        self._keys = keys
        self._found: set[PlayerKey] = set()
        self._found_by_name: set[PlayerKey] = set()
        self._unsigned: Counter[PlayerKey] = Counter()
        self._is_partial = False

    def add(self, verdict: Verdict) -> None:
        self._is_partial |= verdict.is_told_in_part()
        for check in verdict.key_checks:
            self._found.add(check.given)
            if check.given.is_for(verdict.players[check.seat]):
                self._found_by_name.add(check.given)
            if verdict.signing is None:
                self._unsigned[check.given] += 1

    def unanswered(self) -> Iterator[str]:
        games = "these games" + (", as far as they are sound" if self._is_partial else "")
        for key in self._keys:
            subject, name = f"the key {key.fingerprint}", quote(key.name or "")
            if key not in self._found:
                nor = "" if key.name is None else f", nor is a player named {name}"
                yield f"The key {key.fingerprint} is in none of {games}{nor}."
            elif key.name is not None and key not in self._found_by_name:
                yield f"No player is named {name} in {games}, though {subject} has a seat."
            if count := self._unsigned[key]:
                yield (
                    f"Players did not sign in {counted(count, 'game')} of {name}, "
                    f"so {subject} shows nothing there."
                )
