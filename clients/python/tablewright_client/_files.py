"""The files that `tablewright audit` reads. docs/records.md specifies them."""

import json
import os
import secrets
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from tablewright.protected_files import check_replaceable
from tablewright.v1.log_pb2 import PublicKey, Receipt

FileName: TypeAlias = str | os.PathLike[str]


def receipt_file(receipt: Receipt) -> bytes:
    return _document(
        "tablewright-receipt",
        game_id=receipt.game_id,
        position=receipt.position,
        digest=b64encode(receipt.digest).decode(),
        key_id=receipt.key_id,
        signature=b64encode(receipt.signature).decode(),
    )


def public_keys_file(keys: Iterable[PublicKey]) -> bytes:
    listed = [{"key_id": k.key_id, "public_key": b64encode(k.public_key).decode()} for k in keys]
    return _document("tablewright-public-keys", keys=listed)


def _document(format_name: str, **fields: object) -> bytes:
    return json.dumps({"format": format_name, "version": 1, **fields}, indent=2).encode() + b"\n"


def write_whole(name: FileName, content: bytes) -> None:
    """Afterwards the file holds all of `content`, or else what it held before."""
    check_replaceable(name)
    path = Path(name)
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # A pipe or a device must not be replaced.
        return
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(name)) from None
    finally:
        if draft.exists():
            draft.unlink()
