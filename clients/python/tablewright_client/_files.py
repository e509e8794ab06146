"""The files that `tablewright audit` reads. docs/records.md specifies them."""

import errno
import json
import os
import re
import secrets
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Final, Literal, TypeAlias

from tablewright.v1.log_pb2 import PublicKey, Receipt

FileName: TypeAlias = str | os.PathLike[str]
Kind: TypeAlias = Literal["record", "receipt", "public-keys", "sheet"]

_SHEET_START: Final = r"game [^\n]*\nplayers "
_OBJECT_END: Final = b"}\n"


def receipt_file(receipt: Receipt, ledger_head: str = "") -> bytes:
    return document(
        "tablewright-receipt",
        game_id=receipt.game_id,
        position=receipt.position,
        digest=b64encode(receipt.digest).decode(),
        key_id=receipt.key_id,
        signature=b64encode(receipt.signature).decode(),
        **({"ledger_head": ledger_head} if ledger_head else {}),
    )


def public_keys_file(keys: Iterable[PublicKey]) -> bytes:
    listed = [{"key_id": k.key_id, "public_key": b64encode(k.public_key).decode()} for k in keys]
    return document("tablewright-public-keys", keys=listed)


def document(format_name: str, **fields: object) -> bytes:
    return json.dumps({"format": format_name, "version": 1, **fields}, indent=2).encode() + b"\n"


def save(name: FileName, kind: Kind, content: bytes, adds: bool = False) -> None:
    """Only an empty file or one of the same kind is replaced, so a wrong name costs no key or log.

    If it `adds`, the file keeps its JSON objects, and gets those of `content` that it lacks.
    """
    if Path(name).is_file():
        with Path(name).open("rb") as file:
            start = file.read(256)
        own = _SHEET_START if kind == "sheet" else rf'\{{\s*"format":\s*"tablewright-{kind}"'
        if start and not re.match(own.encode(), start):
            cause = f"it is neither empty nor a {kind} file, so it is not replaced"
            raise PermissionError(errno.EPERM, cause, os.fspath(name))
        if adds:
            objects = (Path(name).read_bytes() + content).split(_OBJECT_END)
            content = b"".join(each + _OBJECT_END for each in dict.fromkeys(objects) if each)
    write_whole(name, content)


def write_whole(name: FileName, content: bytes) -> None:
    """Afterwards the file holds all of `content`, or else what it held before."""
    path = Path(name)
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # A pipe or a device must not be replaced.
        return
    mode = path.stat().st_mode if path.exists() else None
    with draft_beside(name, content, mode) as (draft, target):
        draft.replace(target)


@contextmanager
def draft_beside(name: FileName, content: bytes, mode: int | None) -> Iterator[tuple[Path, Path]]:
    """A new file with all of `content`, and the path to move it to. An error names the caller's path."""
    path = Path(name).resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with open(
            draft, "xb", opener=partial(os.open, mode=0o666 if mode is None else 0o600)
        ) as file:
            if mode is not None:
                draft.chmod(mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft, path
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(name)) from None
    finally:
        if draft.exists():
            draft.unlink()
