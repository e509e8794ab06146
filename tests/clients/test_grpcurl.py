"""The manual's example of a plug-in's game, played by reflection alone."""

import os
import re
from pathlib import Path

from tests.clients.building import run
from tests.programs import ROOT, require


def test_the_api_pages_example_prints_what_it_says(plugin_server, tmp_path):
    page = (ROOT / "docs/api.md").read_text()
    script, said = re.search(
        r"```sh\n(.*?)```\s+The last command prints `(.*?)`", page, re.S
    ).groups()
    folders = [str(Path(require(name)).parent) for name in ("grpcurl", "jq")]
    env = os.environ | {"PATH": os.pathsep.join([*folders, os.environ["PATH"]])}
    script = script.replace("127.0.0.1:50051", plugin_server.address)
    hands, passed = run("sh", "-ec", script, cwd=tmp_path, env=env).splitlines()
    assert re.fullmatch(r'\[\[("..",?){13}\],null,null,null\]', hands)
    assert passed == said
