"""Making and changing the key file. A server reads it every second, so it is never half written."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tablewright.command_line.server_keys import read_keys
from tablewright.protected_files import check_replaceable
from tablewright.referee.keys import keyring


def create_keys(path: Path) -> keyring.Key:
    key = keyring.new_key(keyring.Status.ACTIVE)
    if not os.path.lexists(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _naming(path):
            check_replaceable(path)
            keyring.write_secret_file(
                path, keyring.format_keys(keyring.Keyring([key])), replace=False
            )
        if key.key_id in read_keys(path).by_id:
            return key
    raise keyring.KeysError(f"{path} already exists, and was left as it is.")


@contextmanager
def changing_keys(path: Path) -> Iterator[list[keyring.Key]]:
    """Change the list in place. Commands take turns, so that none undoes another's change."""
    read_keys(path)  # For its errors, which name the path as it was given.
    path = path.resolve()
    with turn_in(path.parent):
        keys = list(read_keys(path).by_id.values())
        yield keys
        with _naming(path):
            before = path.stat()
            keyring.write_secret_file(
                path, keyring.format_keys(keyring.Keyring(keys)), replace=True
            )
            if path.stat().st_uid != before.st_uid:  # Or root would lock the server out.
                os.chown(path, before.st_uid, before.st_gid)


def find_key(keys: list[keyring.Key], prefix: str) -> keyring.Key:
    found = [key for key in keys if prefix and key.key_id.startswith(prefix.lower())]
    if len(found) != 1:
        ids = ", ".join(key.key_id for key in found or keys)
        many = "More than one" if found else "No"
        raise keyring.KeysError(f"{many} key's id starts with {prefix[:40]!r}. Choose from: {ids}.")
    return found[0]


@contextmanager
def turn_in(folder: Path) -> Iterator[None]:
    """The lock is on the folder, because a file in it is made or replaced."""
    if sys.platform == "win32":
        yield
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """The error itself would name a draft."""
    try:
        yield
    except OSError as error:
        raise keyring.KeysError(f"Cannot write {path}: {error.strerror}.") from None
