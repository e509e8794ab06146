"""Building the Go client, and its verifier."""

import subprocess
from functools import cache

from tests.clients.building import ROOT, build_once, run
from tests.programs import require

MODULE = ROOT / "clients/go"


def driver_command():
    go = require("go")

    def build(folder):
        run(go, "build", "-o", folder / "driver", "./internal/driver", cwd=MODULE)

    return [build_once("go", ["clients/go"], build) / "driver"]


@cache
def _verifier():
    def build(folder):
        run(require("go"), "build", "-o", folder, "./cmd/tablewright-verify", cwd=MODULE)

    return build_once("go-verify", ["clients/go"], build) / "tablewright-verify"


def verify(*arguments, **options):
    """Run `tablewright-verify`, which may fail."""
    command = [_verifier(), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def verifier_page():
    def build(folder):
        page = run(require("go"), "run", "./cmd/tablewright-verify/page", cwd=MODULE)
        (folder / "verify.html").write_text(page)

    return build_once("go-verify-page", ["clients/go"], build) / "verify.html"
