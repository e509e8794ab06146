"""The page has no compiler, so the TypeScript client's tools read it. Its README runs."""

import re

from tests.clients.building import run
from tests.clients.typescript.toolchain import built
from tests.programs import ROOT

WEB = ROOT / "clients/web"


def test_it_passes_eslint_and_prettier():
    tools = built() / "package/node_modules/.bin"
    run(tools / "eslint", "--max-warnings=0", "tablewright_web", cwd=WEB)
    run(tools / "prettier", "--print-width=100", "--check", "**/*.{js,html}", cwd=WEB)


def test_the_readmes_program_plays_a_seat_to_the_end(site, visit):
    [program] = re.findall(r"```js\n(.*?)```", (WEB / "README.md").read_text(), re.DOTALL)
    table = site.table(bots=[0, 2, 3], table_rules={"hand_limit": "1"})
    page = visit(site.url)
    page.route(
        "**/readme.js", lambda asked: asked.fulfill(body=program, content_type="text/javascript")
    )
    play = "async (seat) => (await import('./readme.js')).playSeat(...seat)"
    page.evaluate(play, [table.id, table.tokens[1]])
    assert table.update()["outcome"]["ending"] == "ENDING_HAND_LIMIT"
