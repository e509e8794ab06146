"""Any game: finding its rules, playing it, asking its bots, and writing its actions and views."""

from typing import Any

from tablewright.engine.actions import format_action, parse_action, plain_verb
from tablewright.engine.advice import LEVELS, QUICK, STRONG, appraise, solve, suggest
from tablewright.engine.chance import NO_SEED, ByDeal, Scripted
from tablewright.engine.game import ABORT, RESIGN, Game, new_game
from tablewright.engine.open_state import read_state, write_state
from tablewright.engine.players import Roster, default_names, name_key, typed_name_key
from tablewright.engine.rulesets import BUILT_IN, find_ruleset, is_installed, latest_rulesets
from tablewright.engine.setups import changed_rules, setup_of
from tablewright.engine.views import write_event, write_view
from tablewright.engine.words import split_words
from tablewright.games.cards import (
    DIAMONDS,
    HEARTS,
    JOKER,
    SUIT_NAMES,
    card_name,
    card_names,
    parse_card,
    plain_suits,
    suit_of,
)
from tablewright.games.refusal import Reason, Refusal, one_line, quote
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import (
    ALL_SEEING,
    MAX_ACTION_LENGTH,
    SPECTATOR,
    Action,
    Event,
    Table,
    Viewer,
    first_of,
)
from tablewright.match.clock import LONGEST_MS
from tablewright.match.roster import fingerprint
from tablewright.match.table_actions import (
    GiveTime,
    Outage,
    Sit,
    TableAction,
    read_any_action,
)
from tablewright.v1.game_pb2 import Setup


def rules_played(setup: Setup) -> Ruleset[Any]:
    """A server may have a version that is not installed here. It is the referee, so any will do."""
    try:
        return find_ruleset(setup.ruleset, setup.rules_version)
    except Refusal:
        return find_ruleset(setup.ruleset)


def checked_setup(
    game: str, players: int | None, seat: int, name: str | None, rules: dict[str, str]
) -> Setup:
    """For a table with one person, at `seat`. A mistake is refused here, and so needs no server."""
    ruleset = find_ruleset(game)
    players = ruleset.default_player_count if players is None else players
    new_game(ruleset, players, [], rules).check_seat(seat)
    names = default_names(players)
    if name is not None:
        # The bot whose name is taken gets the one that this frees.
        names = [names[seat] if name_key(other) == name_key(name) else other for other in names]
        names[seat] = name
    return setup_of(new_game(ruleset, players, names, rules), {})
