"""The manual's examples and lists are true."""

import re
from pathlib import Path

from tablewright.checks.flaws import Flaw, Unknown
from tablewright.match.reasons import Breach
from tests.replay.command_line import run_json

DOCS = Path(__file__).parents[2] / "docs"


def test_the_example_sheets_are_sound():
    page = (DOCS / "score-sheets.md").read_text(encoding="utf-8")
    sheets = "".join(re.findall(r"```text\n(.*?)```", page, re.DOTALL))
    code, report = run_json("audit", "-", input=sheets)
    assert (code, [game["game"] for game in report["games"]]) == (0, ["pepper", "ginny-o"])


def test_every_reason_and_every_field_of_a_verdict_is_explained():
    page = (DOCS / "audit.md").read_text(encoding="utf-8")
    reasons = page.partition("## Findings")[2]
    explained = set(re.findall(r"^\| `([A-Z_]+)` \|", reasons, re.MULTILINE))
    reasons = {reason.name for kind in (Flaw, Breach, Unknown) for reason in kind}
    assert explained == {*reasons, "UNKNOWN_RULESET", "PLUGIN_FAULT"}
    [verdict] = run_json("audit", "-", input="game pepper")[1]["games"]
    assert [field for field in verdict if f"`{field}`" not in page] == []
