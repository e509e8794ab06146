"""`CreateGames`, on two replicas of each store."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.rounds.rounds import round_request
from tests.server.calls import refusal


def new_id():
    return secrets.token_hex(16)


def games_labelled(server, mark):
    request, found = pb.ListGamesRequest(labels={"mark": mark}, page_size=100), []
    while True:
        page = server.stub.ListGames(request)
        found += [game.game_id for game in page.games]
        if not (token := page.next_page_token):
            return found
        request.page_token = token


def test_a_round_lists_its_games_and_has_one_commitment(replicas):
    own = [{"players": ["Ann", "Bo"]}, {"bots": [{"seat": 1}]}, {"players_sign": True}]
    games = replicas[0].stub.CreateGames(round_request(own, player_count=2)).games
    game_ids = [game.game_id for game in games]
    assert len(set(game_ids)) == 3
    assert [game.setup.round for game in games] == [game_ids] * 3
    assert len({game.update.commitment for game in games}) == 1
    assert (games[0].setup.players, games[1].tokens.seats[1]) == (["Ann", "Bo"], "")


def test_without_same_deals_the_games_have_nothing_in_common(replicas):
    requests = [{"ruleset": "pepper"}, {"ruleset": "pepper"}, {"ruleset": "ginny-o"}]
    games = replicas[0].stub.CreateGames(pb.CreateGamesRequest(requests=requests)).games
    assert [game.setup.ruleset for game in games] == ["pepper", "pepper", "ginny-o"]
    assert [game.setup.round for game in games] == [[]] * 3
    assert len({game.update.commitment for game in games}) == 3


def test_racing_repeats_get_the_same_games(replicas):
    mark = new_id()
    include = {"seats": [1], "story": True, "legal_actions": True}
    request = round_request(5, request_id=new_id(), labels={"mark": mark}, include=include)
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(lambda each: each.stub.CreateGames(request), replicas * 2))
    assert replies == replies[:1] * 4
    assert sorted(games_labelled(replicas[1], mark)) == sorted(replies[0].games[0].setup.round)


@pytest.mark.parametrize("same_deals", [False, True])
def test_a_request_id_serves_for_no_other_games(replicas, same_deals):
    mark, request_id = new_id(), new_id()

    def request(tables, same_deals=same_deals):
        made = round_request(tables, request_id=request_id, labels={"mark": mark})
        made.same_deals = same_deals
        return made

    replicas[0].stub.CreateGames(request(3))
    others = [request(2), request(4), request(3, not same_deals)]
    for other in [*others, request([{}, {}, {"start_paused": True}])]:
        assert refusal(replicas[1].stub.CreateGames, other) == "ALREADY_EXISTS REQUEST_ID_REUSED"
    assert len(games_labelled(replicas[0], mark)) == 3


def test_a_call_takes_256_games(replicas):
    mark = new_id()
    games = replicas[0].stub.CreateGames(round_request(256, labels={"mark": mark})).games
    assert sorted(games_labelled(replicas[1], mark)) == sorted(games[255].setup.round)
    assert len(games) == 256


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        ([], "MALFORMED_REQUEST"),
        ([{}], "MALFORMED_REQUEST"),
        ([{}] * 257, "LIMIT_EXCEEDED"),
        ([{}, {"ruleset": "ginny-o", "player_count": 4}], "MALFORMED_REQUEST"),
        ([{}, {"player_count": 3}], "MALFORMED_REQUEST"),
        ([{}, {"table_rules": {"min_bid": "3"}}], "MALFORMED_REQUEST"),
        ([{}, {"request_id": "r" * 32}], "MALFORMED_REQUEST"),
        ([{}, {"open": {}}], "REFEREED_GAMES_ONLY"),
        ([{}, {"players": ["Ann", "ann", "Bo", "Cy"]}], "BAD_PLAYERS"),
        ([{}, {"player_keys": [b""] * 3, "players_sign": True}], "BAD_PLAYER_KEY"),
        ([{}, {"players_sign": True, "include": {"seats": [0]}}], "NOT_PERMITTED"),
    ],
)
def test_one_bad_request_creates_nothing(replicas, tables, expected):
    mark, stub = new_id(), replicas[0].stub
    assert refusal(stub.CreateGames, round_request(tables, labels={"mark": mark})).endswith(
        expected
    )
    assert stub.ListGames(pb.ListGamesRequest(labels={"mark": mark})).games == []


def test_a_refusal_names_its_request(server):
    with pytest.raises(Exception, match=r"In `requests\[2\]`: It has other table rules than"):
        server.stub.CreateGames(round_request([{}, {}, {"table_rules": {"min_bid": "3"}}]))


def test_no_game_is_made_whose_reply_would_be_too_long(server):
    mark, include = new_id(), {"seats": [0, 1, 2, 3], "story": True, "pictures": True}
    labels = {f"{key}": "\N{SNOWMAN}" * 150 for key in range(15)} | {"mark": mark}
    request = round_request(256, labels=labels, include=include)
    assert refusal(server.stub.CreateGames, request) == "RESOURCE_EXHAUSTED LIMIT_EXCEEDED"
    assert request.ByteSize() < 2 * 2**20
    assert server.stub.ListGames(pb.ListGamesRequest(labels={"mark": mark})).games == []
