"""Running outside-check, which knows the ledger's standards and nothing of Tablewright."""

import json
import subprocess
from base64 import b64encode
from functools import cache
from hashlib import sha256

from tests.clients.building import ROOT, build_once, run
from tests.programs import require

SOURCE = "tests/ledger/outside-check"


class RefusedError(Exception):
    """Its message starts with the step that failed."""


@cache
def _program():
    def build(folder):
        run(require("go"), "build", "-o", folder, cwd=ROOT / SOURCE)

    return build_once("outside-check", [SOURCE], build) / "outside-check"


def verifier_key(origin, public_key):
    """As docs/ledger-format.md says to make it."""
    key = b"\1" + public_key
    hint = sha256(origin.encode() + b"\n" + key).hexdigest()[:8]
    return f"{origin}+{hint}+{b64encode(key).decode()}"


def check(keys, proofs, url="", api_key=""):
    """The leaves at `url`, if the proofs hold and its ledger extends their heads."""
    request = json.dumps({"Keys": keys, "Proofs": proofs, "URL": url, "APIKey": api_key})
    done = subprocess.run([_program()], input=request, capture_output=True, text=True, timeout=120)
    if done.returncode:
        raise RefusedError(done.stderr)
    return done.stdout.splitlines()
