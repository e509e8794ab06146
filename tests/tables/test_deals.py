"""In a new refereed game of Pepper, no choice of moves changes any deal."""

import asyncio
from random import Random

import pytest

from tablewright.engine.chance import ByDeal, ByMove
from tablewright.engine.game import new_game
from tablewright.engine.open_state import read_state, write_state
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.games.pepper.events import Dealt
from tablewright.games.refusal import Refusal
from tablewright.log.location import open_log
from tablewright.match.deeds import BY_HOST, BY_SEAT, Deed
from tablewright.match.table_actions import PAUSE, RESUME
from tablewright.referee.keys.keyring import Keyring, Status, new_key
from tablewright.referee.keys.roles import HOST
from tablewright.referee.running.referee import Referee
from tablewright.v1.game_pb2 import OpenState

SEED = b"one seed for every table"
HANDS = 6
RULES = {"hand_limit": str(HANDS), "target_score": "1000"}


def any_move(game, chooser):
    """It passes often, so that some hands are thrown in."""
    legal = game.legal_actions()
    return legal[0] if chooser.random() < 0.6 else chooser.choice(legal)


def deals_in(events):
    return [(event.dealer, *event.hands) for event in events if isinstance(event, Dealt)]


async def refereed_deals(referee, players, rules, chooser):
    """The game goes on from its sealed state or from the log, and the host sometimes pauses it."""
    game = new_game(find_ruleset("pepper"), players, [], RULES | rules)
    signed = await referee.create(game, setup_of(game, {}), None)
    deals = deals_in(signed.match.events)
    while not signed.is_over():
        signed = referee.unseal(referee.seal(signed))
        if chooser.random() < 0.05:
            for action in (PAUSE, RESUME):
                signed = await referee.apply(signed, Deed(BY_HOST, None, action, ""), HOST)
            signed = (await referee.reader.latest(await referee.reader.find(signed.game_id))).latest
        game = signed.match.game
        deed = Deed(BY_SEAT, game.turn(), any_move(game, chooser), "")
        signed = await referee.apply(signed, deed, HOST)
        deals += deals_in(signed.match.events)
    return signed.match.game.position, tuple(deals)


@pytest.mark.parametrize("rules", [{}, {"stick_the_dealer": "true"}])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_tables_with_one_seed_get_the_same_deals_whatever_is_played(tmp_path, players, rules):
    async def play():
        with open_log(str(tmp_path / "log.sqlite"), writable=True) as store:
            referee = Referee(store, Keyring([new_key(Status.ACTIVE)]))
            referee.seed_for = lambda setup: SEED
            tables = [refereed_deals(referee, players, rules, Random(each)) for each in range(8)]
            played = await asyncio.gather(*tables)
            await referee.close()
        return played

    lengths, deals = map(set, zip(*asyncio.run(play()), strict=True))
    assert len(lengths) > 1
    [shared] = deals
    assert len(set(shared)) == HANDS


@pytest.mark.parametrize(("chance", "sequences"), [(ByDeal, 1), (ByMove, 2)])
def test_a_longer_auction_changes_an_open_games_next_deal_only_if_it_goes_by_move(
    chance, sequences
):
    def second_deal(choice):
        game = new_game(find_ruleset("pepper"), 4, [], {})
        game.chance = chance(SEED)
        game.settle([])
        events = game.apply(None, game.legal_actions()[choice])
        while not deals_in(events):
            game = read_state(OpenState.FromString(write_state(game)))
            events = game.apply(None, game.legal_actions()[0])
        return deals_in(events)[0]

    assert len({second_deal(0), second_deal(1)}) == sequences


@pytest.mark.parametrize(
    ("by_deal", "code"),
    [
        ({"deals": -1}, "IMPOSSIBLE_STATE"),
        ({"deals": 2}, "IMPOSSIBLE_STATE"),
        ({"seed": bytes(65)}, "LIMIT_EXCEEDED"),
    ],
)
def test_an_open_state_with_impossible_chance_is_refused(by_deal, code):
    game = new_game(find_ruleset("pepper"), 4, [], {})
    game.settle([])
    state = OpenState.FromString(write_state(game))
    state.MergeFrom(OpenState(by_deal=by_deal))
    with pytest.raises(Refusal) as refusal:
        read_state(state)
    assert refusal.value.code == code
