"""The manual's examples and lists are true."""

import re
from pathlib import Path

from tablewright.checks.flaws import Flaw, Unknown
from tablewright.match.reasons import Breach, SigningReason
from tests.replay.command_line import run, run_json

DOCS = Path(__file__).parents[2] / "docs"


def read(page):
    return (DOCS / page).read_text(encoding="utf-8")


def test_the_example_sheets_are_sound():
    page = read("score-sheets.md")
    sheets = "".join(re.findall(r"```text\n(.*?)```", page, re.DOTALL))
    code, report = run_json("audit", "-", input=sheets)
    assert (code, [game["game"] for game in report["games"]]) == (0, ["pepper", "ginny-o"])


def test_every_reason_and_every_field_of_a_verdict_is_explained():
    page = read("findings.md")
    explained = set(re.findall(r"^\| `([A-Z_]+)` \|", page, re.MULTILINE))
    reasons = {reason.name for kind in (Flaw, Breach, SigningReason, Unknown) for reason in kind}
    reasons.remove("UNCLEAR_SPELLING")  # In a record it is an ALTERED_ACTION.
    assert explained == {*reasons, "UNKNOWN_RULESET", "PLUGIN_FAULT", "AWAITING_PLAYERS"}
    [verdict] = run_json("audit", "-", input="game pepper")[1]["games"]
    assert [field for field in verdict if f"`{field}`" not in page] == []


def test_the_example_of_a_finding_is_what_audit_prints(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("friday.txt").write_text("game pepper\nplayers Ann Bo\ndealer Bo\nAnn bid 3\nBo bid 2\n")
    shown = re.search(r"```\n(UNSOUND.*?)```", read("findings.md"), re.DOTALL)[1]
    assert run("audit", "friday.txt").stdout.startswith(shown)


def test_no_example_gives_the_secret_keys_as_public_ones():
    pages = "".join(read(page) for page in DOCS.glob("*.md"))
    given = {Path(name).name for name in re.findall(r"--public-key ([\w./-]+)", pages)}
    assert "public-keys.json" in given
    assert "keys.json" not in given
