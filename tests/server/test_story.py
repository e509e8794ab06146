"""The story and the pictures that an update carries on request."""

import json
import re
import sys
import time
from dataclasses import dataclass

import pytest
from google.protobuf.json_format import MessageToDict

from tablewright.plugin import Layout
from tablewright.v1 import cards_pb2
from tablewright.v1 import referee_pb2 as pb
from tests.compatibility.pebbles import Pebbles
from tests.plugins.installing import install, install_hearts, python_path
from tests.server.calls import SHORT_RULES, Table, eventually, log_lines, query
from tests.servers import Server, run_command

STORY, BOTH = pb.Include(story=True), pb.Include(story=True, pictures=True)
NAMES = ["Ann", "<0>", "[JH] & Cy", "Di\N{ZERO WIDTH JOINER}é"]
RULES = SHORT_RULES | {"hearts": {"target_score": "1"}}

DEAL = """game pepper
players Ann Bo Cy Di
dealer Di
hand Ann JS JC AS KS AD 9H
hand Bo QS 9S KD QD AH KH
hand Cy TS AC KC JD TD QH
hand Di QC TC 9C 9D JH TH
"""
HAND = """Ann bid 4, Bo pass, Cy pass, Di pass, Ann trump S,
    Ann play JS, Bo play 9S, Cy play TS, Di play 9C, Ann play AS, Bo play QS, Cy play KC, Di play TC,
    Ann play KS, Bo play QD, Cy play TD, Di play 9D, Ann play AD, Bo play KD, Cy play JD, Di play TH,
    Ann play 9H, Bo play AH, Cy play QH, Di play JH, Bo play KH, Cy play AC, Di play QC, Ann play JC"""
LAST_MOVE = [
    ("Ann plays JC.", None),
    ("Ann wins trick 6 with JC, a trump.", None),
    ("Ann & Cy bid 4 and took 5 tricks. Made, at 1 a trick.", 5),
    ("Bo & Di took 1 trick, at 1 a trick.", 1),
    ("Ann deals hand 2.", None),
]


@dataclass
class Tongue(Pebbles):
    """Each of its own words and pictures fails."""

    @staticmethod
    def tell_move(action, seat, view, names):
        raise ValueError("secret")

    @staticmethod
    def tell_deal(deal, names):
        return 7

    @staticmethod
    def lay_out_view(view, events, seat, names):
        return Layout([Layout.Hand("Hand", 9, [])])


@dataclass
class Stammer(Pebbles):
    name = "stammer"

    @staticmethod
    def tell_deal(deal, names):
        print("stammering", file=sys.stderr, flush=True)
        while True:
            time.sleep(0.01)


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    games = {"pebbles": f"{__name__}:Tongue", "stammer": f"{__name__}:Stammer"}
    return {"PYTHONPATH": python_path(install(folder, games) + install_hearts(folder))}


@pytest.fixture(scope="module")
def server(tmp_path_factory, env):
    with Server(tmp_path_factory.mktemp("server"), env=env) as running:
        yield running


def after(server, moves, **fields):
    sheet = DEAL + "\n".join(HAND.split(",")[:moves])
    return Table(server, "", open=pb.OpenStart(sheet=sheet), **fields)


def told(story):
    return [(line.text, line.points if line.HasField("points") else None) for line in story]


def texts(story):
    return [line.text for line in story]


def drawn(update):
    return [MessageToDict(picture.data) for picture in update.pictures]


def numbers(cards):
    return [cards_pb2.Card.Value(f"CARD_{card}") for card in cards.split()]


def test_a_sentence_is_spelt_out_and_marked(server):
    [sentence] = after(server, 5).do("play JS", include=STORY).story
    assert MessageToDict(sentence) == {
        "text": "Ann leads JS.",
        "parts": [
            {"text": "Ann", "seat": 0},
            {"text": " leads "},
            {"text": "JS", "card": "CARD_JS"},
            {"text": "."},
        ],
    }


def test_only_what_is_asked_for_is_added(server):
    table = after(server, 0)
    plain, story = table.do("bid 4"), table.do("pass", include=STORY)
    pictured = table.do("pass", include=pb.Include(pictures=True))
    sizes = [(len(each.story), len(each.pictures)) for each in (plain, story, pictured)]
    assert sizes == [(0, 0), (1, 0), (0, 1)]


def test_a_hands_end_is_told_and_pictured_before_the_next_deal(server):
    update = after(server, 28).do("play JC", include=BOTH)
    assert told(update.story) == LAST_MOVE
    assert [picture.sentence_count for picture in update.pictures] == [4, 1]
    closed, dealt = drawn(update)
    assert closed["trick5"] == [1, 0, *numbers("JC KH AC QC")]
    assert (closed["deal"], closed["turn"], dealt["deal"], dealt["turn"]) == (
        [1, 3],
        None,
        [2, 0],
        1,
    )


def test_a_sheets_last_move_is_told_as_it_would_have_been(server):
    assert told(after(server, 29, include=STORY).update.story) == LAST_MOVE


def test_the_picture_holds_the_jack_rule(server):
    """The jack of clubs is a spade here, so it sorts with the trumps, and does not follow clubs."""
    sheet = DEAL + "Ann pass\nBo pass\nCy pass\nDi bid 2\nAnn pass\nBo pass\nCy pass\nDi trump S\n"
    table = Table(server, "", open=pb.OpenStart(sheet=sheet + "Di play 9C"), include=BOTH)
    [picture] = drawn(table.update)
    assert picture["hand0"] == numbers("JS JC AS KS 9H AD")
    assert picture["prompt"] == "You have no clubs. Play any card."


def test_a_move_a_watch_and_a_catch_up_tell_alike_with_the_players_names(server):
    table = Table(server, players=NAMES)
    seat, token = table.update.turn, table.mover
    moved = table.do("bid 3", include=BOTH)
    assert texts(moved.story) == [f"{NAMES[seat]} bids 3."]
    watch = table.watch(token, from_position=1, include=BOTH)
    assert next(watch).update == table.latest(token, include=BOTH) == moved
    watch.cancel()
    watch = table.watch(token, from_position=1)
    assert not next(watch).update.story
    watch.cancel()


def test_what_is_no_move_is_told_and_so_is_a_move_in_anothers_name(server):
    table = Table(server, players=NAMES)
    name, by_host = NAMES[table.update.turn], {"token": table.tokens.host, "include": STORY}
    assert [texts(table.do(text, **by_host).story) for text in ("pause", "resume", "pass")] == [
        ["The host pauses the game."],
        ["The host resumes the game."],
        [f"The host, acting for {name}, passes."],
    ]
    assert texts(table.do("abort", **by_host).story) == ["The host aborts the game. Nobody wins."]


def test_each_seat_that_a_host_names_gets_its_own_story_and_the_host_the_public_one(server):
    include = pb.Include(story=True, pictures=True, seats=[0, 1])
    update = Table(server, "ginny-o", players=["Ann", "Bo"], include=include).update
    assert {"Ann draws 7 tiles.", "Bo draws 7 tiles."} <= set(texts(update.story))
    assert not any(drawn(update)[0]["rack0"] + drawn(update)[0]["rack1"])
    anns = texts(update.seat_views[0].story)
    assert "Bo draws 7 tiles." in anns
    assert any(re.fullmatch(r"Ann draws( \w\w){7}\.", text) for text in anns)


def cards_in(*messages):
    found = re.findall(r'"(?:CARD_)?([2-9TJQKA][CDHS]|JK|JOKER)"', json.dumps(messages))
    return {card.replace("JOKER", "JK") for card in found}


def cards_held(picture):
    """In every hand and rack of a picture."""
    zones = [zone for key, zone in picture.items() if re.fullmatch(r"zone\d+", key)]
    held = [
        card
        for key, cards in picture.items()
        if re.fullmatch(r"(hand|rack)\d", key)
        for card in cards
    ]
    return cards_in(zones, [cards_pb2.Card.Name(int(card)) for card in held])


@pytest.mark.parametrize(("ruleset", "players"), [("pepper", 4), ("ginny-o", 2), ("hearts", 4)])
def test_a_whole_game_is_told_as_in_a_replay_and_tells_no_viewer_more_than_its_update(
    server, env, tmp_path, ruleset, players
):
    table = Table(server, ruleset, players=NAMES[:players], table_rules=RULES[ruleset])
    table.finish()
    request = pb.GetRecordRequest(game_id=table.id, token=table.tokens.host)
    record = tmp_path / "record.jsonl"
    record.write_bytes(b"".join(reply.chunk for reply in server.stub.GetRecord(request)))

    for token in (table.tokens.spectator, table.tokens.seats[1]):
        updates = [reply.update for reply in table.watch(token, include=BOTH)]
        seen = set()
        for update in updates:
            before, seen = seen, cards_in(MessageToDict(update.view))
            known = before | seen | cards_in(*map(MessageToDict, update.events))
            assert cards_in(*map(MessageToDict, update.story)) <= known
            assert all(cards_held(picture) <= known for picture in drawn(update))
            assert sum(picture.sentence_count for picture in update.pictures) == len(update.story)

    done = run_command("replay", record, "--json", "--seat", 1, env=env)
    assert [told(update.story) for update in updates] == [
        [(line["text"], line["points"]) for line in move["story"]]
        for move in json.loads(done.stdout)["moves"]
    ]

    everything = pb.Include(pictures=True, seats=range(players))
    first, *_ = table.watch(table.tokens.spectator, include=everything)
    dealt = cards_in(*(MessageToDict(each.view) for each in first.update.seat_views))
    assert cards_held(drawn(first.update)[0]) == dealt > cards_held(drawn(updates[0])[0])


def test_a_plug_ins_failed_words_are_replaced_by_plain_ones_and_its_move_stands(server):
    table = Table(server, "pebbles", players=["Ann", "Bo"])
    pebble = table.latest(table.mover).view.plugin.data["hands"][0][0]
    update = table.do(f"show {pebble}", include=BOTH)
    assert update.story[0].text == f"Ann shows {pebble}."
    assert any(text.startswith("Chance gives Ann ") for text in texts(update.story))
    assert drawn(update)[0]["rows"] > 0
    eventually(lambda: [line for line in log_lines(server) if line["event"] == "fault"])
    assert "secret" not in server.stderr()


def test_words_that_never_end_are_waited_for_once_in_an_update(server):
    include = pb.Include(story=True, seats=[0, 1])
    update = Table(server, "stammer", players=["Ann", "Bo"], include=include).update
    assert texts(update.story) == [f"Chance gives {name} 2 hidden items." for name in ("Ann", "Bo")]
    assert server.stderr().count("stammering") == 1


def test_a_layout_may_name_any_player(server):
    names = [NAMES[3], "Bo\N{NO-BREAK SPACE}Li", "Cy", "Ann"]
    table = Table(server, "hearts", players=names)
    for receiver in (1, 2, 3, 0):
        [picture] = drawn(table.latest(table.mover, include=BOTH))
        assert picture["prompt"] == f"Pass three cards to <{receiver}>."
        table.do()


def test_a_move_is_not_logged_if_the_names_for_its_story_cannot_be_read(server):
    table = Table(server)
    table.do("pass")
    damage = "UPDATE entries SET signature = zeroblob(64) WHERE game_id = ? AND position = 0"
    query(server, damage, table.id)
    assert table.refusal("pass", include=STORY).startswith("DATA_LOSS")
    assert query(server, "SELECT max(position) FROM entries WHERE game_id = ?", table.id) == [(1,)]


def test_each_game_says_how_it_is_played(server):
    listed = server.stub.ListRulesets(pb.ListRulesetsRequest()).rulesets
    has_words = {ruleset.name: bool(ruleset.how_to_play) for ruleset in listed}
    assert has_words == {
        "pepper": True,
        "ginny-o": True,
        "hearts": True,
        "pebbles": False,
        "stammer": False,
    }
