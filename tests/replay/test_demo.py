import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.plugins.installing import install, python_path
from tests.servers import clean_environment, run_command


def test_the_demo_runs_beside_another_server_then_among_plugins_and_its_hints_work(
    server, plugin_folders, tmp_path
):
    home = tmp_path / "Mary Ann's [home]"
    settings = {"XDG_DATA_HOME": home, "TABLEWRIGHT_PORT": server.port, "COLUMNS": 60}
    demo = run_command("demo", cwd=tmp_path, env=settings)
    assert (demo.returncode, demo.stderr) == (0, "")

    (tmp_path / "chatty.py").write_text("print('Loading...', flush=True)")
    folders = plugin_folders + install(tmp_path, {"chess": "chatty:Chess"}, "broken-games")
    demo = run_command("demo", cwd=tmp_path, env=settings | {"PYTHONPATH": python_path(folders)})
    assert (demo.returncode, demo.stderr.count("'chess' from broken-games is left out")) == (0, 1)
    assert not re.search("gems|chess|Loading", demo.stdout)
    assert "2 games: 2 sound" in demo.stdout
    assert demo.stdout.count("agrees with 1 receipt") == 2
    assert "\x1b" not in demo.stdout
    assert [path.name for path in (home / "tablewright").iterdir()] == ["demo"]

    hints = re.findall(r"^  (tablewright .*)", demo.stdout, re.M)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    pepper, _, audit = (
        subprocess.check_output(line, shell=True, cwd=tmp_path, env=clean_environment(PATH=path))
        for line in [*hints[:-1], f"{hints[-1]} --json"]
    )
    assert b"trump" in pepper
    assert "<html" in (tmp_path / "ginny-o.html").read_text()
    games = json.loads(audit)["games"]
    assert [game["game"] for game in games] == ["pepper", "ginny-o"] * 2
    for game in games[2:]:
        assert game["finished"]
        assert f"moves, {game['scores'][0]} to {game['scores'][1]}\n" in demo.stdout


def test_a_folder_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    demo = run_command("demo", "--data", tmp_path / "file/demo")
    assert demo.returncode == 2
    assert re.fullmatch(r"Error: The server did not start: .*file/demo.*\n", demo.stderr)


def test_secret_keys_under_the_public_keys_name_are_kept(tmp_path):
    keys = tmp_path / "public-keys.json"
    run_command("keys", "init", "--keys-file", keys)
    before = keys.read_bytes()
    demo = run_command("demo", "--data", tmp_path)
    assert (demo.returncode, keys.read_bytes()) == (2, before)
    assert "secret key file" in demo.stderr
