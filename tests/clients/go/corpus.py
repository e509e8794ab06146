"""The corpus of good and bad records, as a verifier without the games' rules must judge it."""

import json

from tests.programs import ROOT

FOLDER = ROOT / "clients/conformance/records"
CASES = json.loads((FOLDER / "verdicts.json").read_text())


def expected(case):
    stated = case.get("without_rules", case)
    return stated["verdict"], stated.get("reason"), stated.get("position")
