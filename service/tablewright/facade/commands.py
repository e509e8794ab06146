"""What any command needs: the shared options, users' files and secrets, and turns of phrase."""

import os
from pathlib import Path

from tablewright.command_line.dates import read_time
from tablewright.command_line.log_options import (
    Command,
    data_option,
    default_data_folder,
    log_location,
    log_options,
    setting,
)
from tablewright.command_line.path_types import FILE, FOLDER, LOCATION, expand_home, given_files
from tablewright.command_line.secret_files import SecretFileError, read_first_api_key, read_secret
from tablewright.command_line.text_files import NotText, decode, unchecked_text
from tablewright.log.errors import LogError
from tablewright.protected_files import KEYS_FORMAT, check_replaceable
from tablewright.record.chain import is_game_id
from tablewright.tracebacks import (
    FOLDER_VARIABLE,
    has_tracebacks,
    keep_traceback,
    note_secrets,
    showing_tracebacks,
)
from tablewright.wording import counted, duration, either, hint, safe


def own_public_keys(data: Path) -> dict[str, bytes]:
    """Those that `serve` would use, or a ValueError if they cannot be read.

    A key file beside a source is not looked for: it may be a stranger's.
    """
    text, named = os.environ.get("TABLEWRIGHT_KEYS"), os.environ.get("TABLEWRIGHT_KEYS_FILE")
    path = Path(expand_home(named)) if named else data / "keys.json"
    if not (text or named or os.path.lexists(path)):
        return {}
    from tablewright.command_line.server_keys import read_keys  # Slow to import.
    from tablewright.referee.keys.keyring import KeysError

    try:
        return read_keys(path, text, "TABLEWRIGHT_KEYS").public_keys()
    except KeysError as error:
        raise ValueError(str(error)) from None
