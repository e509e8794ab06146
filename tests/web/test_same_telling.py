"""The web table tells and pictures a game as the replay's renderers do, in another language."""

import base64
import json
import random
import time

import pytest

from tablewright.games.table import SPECTATOR, Viewer
from tablewright_replay.audit.trust import Trust
from tablewright_replay.sources.picking import pick_game
from tablewright_replay.viewing.recording import Recording
from tests.plugins.installing import in_this_process, python_path
from tests.replay import small_games
from tests.servers import Server
from tests.web.tables import NAMES, Site

SCENES = """async (access) => {
    const { call, collect } = await import("/api.js");
    const { gameFor } = await import("/games/index.js");
    const game = gameFor((await call("GetGame", access)).setup);
    const updates = (await collect("WatchGame", access)).map(({ update }) => update);
    const scenes = updates.flatMap((update, at) => game.scenes(updates[at - 1], update));
    return JSON.stringify({
        scenes: scenes.map(({ story, picture }) => ({ story, picture })),
        ending: game.ending(updates.at(-1).outcome),
        record: (await collect("GetRecord", access)).map(({ chunk }) => chunk),
    });
}"""
BRIGHT_BOARD = "/".join(
    ["RYGBYGR", "BRYGBRY", "GBRYGBR", "YGB*YGB", "RYGBRYG", "BRYGBRY", "GBRYGBR"]
)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return small_games.install(tmp_path_factory.mktemp("plugins"))


@pytest.fixture(scope="module")
def site(folders, tmp_path_factory):
    env = {"PYTHONPATH": python_path(folders)}
    with Server(tmp_path_factory.mktemp("site"), "--http-port", 0, env=env) as server:
        yield Site(server)


def play_out(table):
    """Seat 0 chooses among its first few moves, and the host sends some of them. The rest are bots."""
    chance = random.Random(1)
    while "outcome" not in (update := table.update()):
        if update["turn"] == 0:
            request = {"state": update["state"], "token": table.tokens[0], "page_size": 9}
            legal = table.site.call("ListLegalActions", **request)["legalActions"]["actions"]
            table.apply(chance.choice([0, 0, "host"]), chance.choice(legal)["text"])
        else:
            time.sleep(0.02)


@pytest.mark.parametrize(
    ("game", "players", "rules"),
    [
        ("pepper", 4, {"hand_limit": "3"}),
        ("pepper", 3, {"hand_limit": "2", "auction": "pass_is_final"}),
        ("pepper", 2, {"hand_limit": "8", "min_bid": "7"}),
        ("ginny-o", 2, {"idle_round_limit": "2", "several_plays": "true"}),
        (
            "ginny-o",
            3,
            {"idle_round_limit": "2", "extensions_rescore": "true", "board": BRIGHT_BOARD},
        ),
        ("team-gems", 4, {}),
    ],
)
def test_each_scene_is_the_same(site, folders, visit, tmp_path, game, players, rules):
    bots, labels = range(1, players), {"seed": "1"}
    table = site.table(game, NAMES[:players], bots, table_rules=rules, labels=labels)
    play_out(table)
    page = visit(site.url)
    for who, viewer in [(0, Viewer(0)), ("spectator", SPECTATOR)]:
        web = json.loads(page.evaluate(SCENES, {"gameId": table.id, "token": table.tokens[who]}))
        record = tmp_path / "record.jsonl"
        record.write_bytes(b"".join(map(base64.b64decode, web["record"])))
        with in_this_process(folders), pick_game([str(record)], None) as recorded:
            verdict = recorded.audit(Trust())
            recording = Recording(list(recorded.positions(verdict)), verdict)
            scenes, renderer = list(recording.scenes(viewer)), recording.renderer

        assert web["ending"] == renderer.ending(scenes[-1].outcome)
        marks = {"laid": [], "scored": []}
        for scene, ours in zip(scenes, web["scenes"], strict=True):
            # The API does not say which of a plug-in's moves are secret.
            story = [
                [text.replace(" in secret", ""), points] for text, points in renderer.tell(scene)
            ]
            assert ours["story"] == story
            if "picture" in ours:
                picture = renderer.picture(scene)
                # At the web table a play stays marked, and only the story says who sent a move.
                picture.pop("madeBy", None)
                if "laid" in picture:
                    marks = {name: picture[name] or kept for name, kept in marks.items()}
                    picture |= marks
                shown = ours["picture"].keys() - {"seat", "turn", "scores", "winners", "madeBy"}
                assert {name: ours["picture"][name] for name in shown} == picture
