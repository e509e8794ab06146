"""Writes clients/conformance/records: `python -m tests.signing.corpus`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.compatibility import knuckles
from tests.plugins.installing import in_this_process, install, install_hearts
from tests.programs import ROOT
from tests.signing.corpus_cases import all_cases
from tests.signing.corpus_ledger import ledger_cases
from tests.signing.corpus_rounds import round_cases
from tests.signing.corpus_withdrawals import withdrawal_cases
from tests.signing.corpus_writer import SERVER, in_base64, listed
from tests.signing.messages import public

FOLDER = ROOT / "clients/conformance/records"
PUBLIC_KEYS = "public-keys.json"


def install_games(folder):
    return [*install_hearts(folder), *install(folder, knuckles.ENTRY_POINT)]


def key_file(*keys):
    fields = {"format": "tablewright-public-keys", "version": 1, "keys": listed(*keys)}
    return json.dumps(fields) + "\n"


def files():
    """The text of each file but the README, by its name. Its games must be installed."""
    texts, cases = {PUBLIC_KEYS: key_file(SERVER)}, []

    def stored(name, text):
        """Cases may share a file."""
        name = next((known for known in texts if texts[known] == text), name)
        texts[name] = text
        return name

    for case in [*all_cases(), *ledger_cases(), *round_cases(), *withdrawal_cases()]:
        receipts = [stored(f"{case.name}.receipts.json", case.receipts)] if case.receipts else []
        row = {
            "name": case.name,
            "about": case.about,
            "record": stored(f"{case.name}.record.jsonl", case.table.record()),
            "public_key": stored(f"{case.name}.public-keys.json", key_file(*case.pinned)),
            "receipts": receipts,
            "player_keys": [in_base64(public(key)) for key in case.player_keys],
            **case.expected,
        }
        cases.append(row | ({"without_rules": case.without_rules} if case.without_rules else {}))
    lines = ",\n".join(f"  {json.dumps(case)}" for case in cases)
    return texts | {"verdicts.json": f"[\n{lines}\n]\n"}


def stored_files():
    return [path for path in FOLDER.iterdir() if path.name != "README.md"]


if __name__ == "__main__":
    with TemporaryDirectory() as folder, in_this_process(install_games(Path(folder))):
        made = files()
    for path in stored_files():
        path.unlink()
    for name, text in made.items():
        (FOLDER / name).write_text(text)
