"""What a seat can do, what it might do, and what the others might hold."""

from hashlib import sha256
from typing import Any, Final

from tablewright.engine.actions import format_action, parse_action, write_action
from tablewright.engine.chance import ByMove, checked_seed
from tablewright.engine.game import ABORT, RESIGN, Game
from tablewright.engine.rulesets import ruleset_of_view
from tablewright.engine.views import write_view
from tablewright.games.advisor import Choices
from tablewright.games.appraisal import Appraisal
from tablewright.games.refusal import Reason, Refusal, nothing_hidden, quote
from tablewright.games.ruleset import Ruleset
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Viewer
from tablewright.v1.game_pb2 import Event, View
from tablewright.v1.table_pb2 import BOT_LEVEL_STRONG, BotLevel
from tablewright.wire import writers

DEFAULT_PAGE_SIZE: Final = 100
MAX_PAGE_SIZE: Final = 1000

QUICK: Final = "quick"
STRONG: Final = "strong"
LEVELS: Final = (QUICK, STRONG)


def write_legal_actions(game: Game, page_size: int = 0, page_token: str = "") -> bytes:
    """A `LegalActions` page for the seat to move.

    The token is the last action of the page before, so a late page costs no more than the first.
    """
    if page_size < 0:
        raise Refusal(Reason.MALFORMED_REQUEST, "The page size may not be negative.")
    size = min(page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    try:
        after = parse_action(game.ruleset, page_token) if page_token else None
        if after is RESIGN or after is ABORT:
            raise Refusal(Reason.MALFORMED_ACTION, "No page ends with this action.")
        actions = game.legal_actions(after, size + 1)
    except Refusal as refusal:
        if refusal.reason is Reason.PLUGIN_FAULT:
            raise
        raise Refusal(Reason.MALFORMED_REQUEST, "The page token is not from this state.") from None
    page = [_write_legal_action(game, action) for action in actions[:size]]
    token = format_action(game.ruleset, actions[size - 1]) if len(actions) > size else ""
    return writers.legal_actions(actions=page, next_page_token=token)


def _write_legal_action(game: Game, action: Action) -> bytes:
    return writers.legal_action(
        action=write_action(game.ruleset, action),
        text=format_action(game.ruleset, action),
        points=game.table.points(action),
    )


def write_checked(game: Game, seat: int | None, action: Action) -> bytes:
    """The `LegalAction` of a move that is not made. What would follow from it stays untold."""
    game.check_turn(seat)
    _check_move(game, action, "checked")
    return _write_legal_action(game, action)


def _check_move(game: Game, action: Action, purpose: str) -> None:
    if action is RESIGN or action is ABORT:
        raise Refusal(Reason.MALFORMED_ACTION, f"Only a move of the game can be {purpose}.")
    game.table.copy().apply(action, [])


def read_level(level: int) -> str:
    """The level that a `BotLevel` stands for."""
    if level not in BotLevel.values():
        known = " or ".join(BotLevel.keys()[1:])
        raise Refusal(Reason.BAD_BOT, f"There is no level {level}. Expected {known}.")
    return STRONG if level == BOT_LEVEL_STRONG else QUICK


def suggest(game: Game, level: str = QUICK) -> Action:
    """A bot's move for the seat to move. The bot gets the very message that the seat would."""
    if level not in LEVELS:
        expected = " or ".join(LEVELS)
        raise Refusal(Reason.BAD_BOT, f"There is no level {quote(level)}. Expected {expected}.")
    seat = game.check_turn(None)
    advisor, message = game.ruleset.advisor, _own_view(game, seat)
    if level == STRONG:
        return advisor.search(message, seat, _choices(game))
    return advisor.suggest(message, seat, _choices(game))


def appraise(game: Game, also: Action) -> list[Appraisal]:
    """What the strong bot makes of its own candidates and of one more move, best first."""
    seat = game.check_turn(None)
    _check_move(game, also, "appraised")
    return game.ruleset.advisor.appraise(_own_view(game, seat), seat, _choices(game), also)


def solve(game: Game) -> list[tuple[Action, int]]:
    """Unlike a bot, the solver sees every card."""
    game.check_turn(None)
    solved = game.ruleset.advisor.solve(game.table)
    if solved is None:
        raise Refusal(Reason.WRONG_GAME, f"{game.ruleset.title} has no solver.")
    return solved


def _choices(game: Game) -> Choices:
    return lambda most: game.legal_actions(None, most)


def _own_view(game: Game, seat: int) -> Any:
    return getattr(View.FromString(write_view(game, Viewer(seat))), game.ruleset.field)


def sample(view: View, seed: bytes) -> Game:
    """A running game that gives a seat this view. The seed places the hidden cards, and deals on."""
    return _sampled(_ruleset_of(view), view, [], checked_seed(seed))


def samples(view: View, count: int, seed: bytes, events: list[Event]) -> list[Game]:
    """So many such games, each with a seed of its own. `events` are those that led to the view."""
    ruleset, digest = _ruleset_of(view), sha256(checked_seed(seed)).digest()
    if count < 0:
        raise Refusal(Reason.MALFORMED_REQUEST, "The number of samples may not be negative.")
    if any(event.WhichOneof("kind") != ruleset.field for event in events):
        raise Refusal(
            Reason.WRONG_GAME, f"An event is not one of a running game of {ruleset.title}."
        )
    own = [getattr(event, ruleset.field) for event in events]
    return [_sampled(ruleset, view, own, digest + b"%d" % number) for number in range(count)]


def _ruleset_of(view: View) -> Ruleset[Any]:
    if view.WhichOneof("game") is None or not view.HasField("seat"):
        raise Refusal(Reason.MALFORMED_REQUEST, "Sampling needs the view of a seat.")
    return ruleset_of_view(view)


def _sampled(ruleset: Ruleset[Any], view: View, events: list[Any], seed: bytes) -> Game:
    table = ruleset.advisor.sample(getattr(view, ruleset.field), view.seat, events, Stream(seed, 0))
    game = Game(ruleset, table, [])
    if game.turn() is None:
        raise nothing_hidden()
    game.chance = ByMove(seed)
    return game
