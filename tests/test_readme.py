"""The README's first screen, run as a newcomer would, and the links of all the docs."""

import re
import shlex
import subprocess

import pytest

from tests.programs import ROOT, require
from tests.servers import Server, clean_environment

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)


def run_against(server, calls, folder):
    require("curl")
    return subprocess.check_output(
        ["bash", "-euo", "pipefail", "-c", calls.replace("http://127.0.0.1:8080", server.url)],
        cwd=folder,
        env=clean_environment(no_proxy="127.0.0.1"),
        text=True,
    )


def test_the_first_commands_give_the_score_that_the_readme_shows(tmp_path):
    (_, start), (_, calls), (_, shown) = BLOCKS[:3]
    run, *arguments = shlex.split(start, comments=True)
    assert arguments == ["serve", "--http-port", "8080"]
    with Server(tmp_path, "--http-port", 0, command=[ROOT / run]) as server:
        printed = run_against(server, calls, tmp_path)
    assert printed == shown == '"scores":[24,0]\n'


@pytest.mark.parametrize("page", ["api.md", "http.md"])
def test_the_first_calls_on_a_page_print_what_it_says(page, tmp_path):
    text = (ROOT / "docs" / page).read_text()
    calls, said = re.search(r"sh\n(.*?)```\s+It prints `(.*?)`", text, re.DOTALL).groups()
    require("jq")
    with Server(tmp_path, "--http-port", 0) as server:
        assert run_against(server, calls, tmp_path) == f"{said}\n"


def test_the_later_calls_make_a_round_of_two_and_tell_of_that_first_bid(tmp_path):
    calls = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    require("jq")
    with Server(tmp_path, "--http-port", 0) as server:
        printed = run_against(server, "".join(calls), tmp_path)
    assert re.fullmatch(r"1\n2\n(Ann|Bo|Cy|Di) bids 3\.\n", printed)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("clients/*/README.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
