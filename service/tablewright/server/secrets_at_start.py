"""Finding, checking and, on a first start, making the server's secrets."""

import re
import secrets
import ssl
from pathlib import Path
from typing import Final

from tablewright.command_line.secret_files import Secret, read_secrets
from tablewright.command_line.server_keys import read_keys
from tablewright.log.location import is_postgres, open_log
from tablewright.referee.keys.keyring import (
    Keyring,
    Status,
    format_keys,
    new_key,
    write_secret_file,
)
from tablewright.referee.keys.needed import adopt_keys
from tablewright.server.ports import StartError
from tablewright.server.settings import Settings, Tls

MIN_API_KEY: Final = 16

_KEY_RULE: Final = f"an API key needs {MIN_API_KEY} or more ASCII characters, and no space."
_NAME: Final = re.compile("[A-Za-z0-9][A-Za-z0-9._-]*")
_MAX_NAME: Final = MIN_API_KEY - 1
"""No word can be both. Otherwise `NAME KEY` would let in the name, and write the key to the log."""


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StartError(f"Cannot make the folder {folder}: {error.strerror}.") from None


def _make_once(path: Path, text: str) -> None:
    if path.exists():
        return
    make_folder(path.parent)
    try:
        write_secret_file(path, text, replace=False)
    except OSError as error:
        raise StartError(f"Cannot write {path}: {error.strerror}.") from None


def make_api_key(path: Path) -> None:
    _make_once(path, secrets.token_urlsafe(32) + "\n")


def read_api_keys(given: tuple[str, ...], file: Path | None) -> dict[str, str]:
    """Each key, with its name or an empty one."""
    keys = [(Secret(key, "--api-key"), "") for key in given]
    keys += map(_key_and_name, read_secrets(file) if file else [])
    names: dict[str, str] = {}
    places: dict[str, str] = {}
    for secret, name in keys:
        key = _api_key(secret)
        first_place = places.setdefault(key, secret.place)
        if names.setdefault(key, name) != name:
            raise StartError(
                f"{secret.place}: this API key is also at {first_place}, and is not named alike."
            )
    return names


def _key_and_name(line: Secret) -> tuple[Secret, str]:
    key, *rest = line.text.split()
    if not rest:
        return line, ""
    if len(rest) > 1 or rest[0].startswith("#") or len(key) < MIN_API_KEY or key[-1] in ",;:":
        raise StartError(
            f"{line.place}: {_KEY_RULE} Write KEY or KEY NAME, with only a space between them "
            "and no `Bearer`. A comment needs a line of its own."
        )
    if len(rest[0]) > _MAX_NAME or not _NAME.fullmatch(rest[0]):
        raise StartError(
            f"{line.place}: the key comes first, and then its name: at most {_MAX_NAME} ASCII "
            "letters, digits, dots, hyphens and underscores, starting with a letter or a digit."
        )
    return Secret(key, line.place), rest[0]


def _api_key(secret: Secret) -> str:
    key = secret.checked()
    if len(key) < MIN_API_KEY or not (key.isascii() and key.isprintable()) or " " in key:
        raise StartError(f"{secret.place}: {_KEY_RULE}")
    return key


def read_tls(certificate: Path | None, key: Path | None, client_ca: Path | None) -> Tls | None:
    if certificate is None and key is None and client_ca is None:
        return None
    if certificate is None or key is None:
        raise StartError("TLS needs both --tls-cert and --tls-key.")
    # gRPC would only say that it cannot bind.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError:
        raise StartError(
            f"{certificate} and {key} are not a PEM certificate and its unencrypted key."
        ) from None
    if client_ca is None:
        return Tls(certificate.read_bytes(), key.read_bytes(), None, certificate, key)
    try:
        context.load_verify_locations(client_ca)
    except OSError:
        raise StartError(f"{client_ca} holds no PEM certificate.") from None
    return Tls(certificate.read_bytes(), key.read_bytes(), client_ca.read_bytes(), certificate, key)


def prepare_log(settings: Settings, keys_are_given: bool) -> str:
    """Create or migrate the log, and check the keys against it. Return where it is."""
    assert settings.log is not None
    if not is_postgres(settings.log):
        make_folder(Path(settings.log).parent)
    elif not keys_are_given:
        raise StartError(
            "On PostgreSQL every replica needs the same keys: make them with `tablewright keys init`, "
            "and give --keys-file."
        )
    with open_log(settings.log, writable=True) as store:
        if not keys_are_given and not settings.keys_file.exists():
            if next(store.catalogue.games(running_only=True), None) is not None:
                raise StartError(
                    f"The log has running games, but their keys are not at {settings.keys_file}."
                )
            _make_once(settings.keys_file, format_keys(Keyring([new_key(Status.ACTIVE)])))
        adopt_keys(store, read_keys(settings.keys_file, settings.keys_text))
        return store.location
