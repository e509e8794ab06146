"""The plans that give a handle: creating, opening and joining a game."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Event, OpenState, State
from tablewright_client._errors import NotFound
from tablewright_client._handle import Progress, Tokens, new_request_id
from tablewright_client._retry import Retry, call
from tablewright_client._setup import (
    Players,
    Seed,
    TableRules,
    chance_of,
    count_and_names,
    rule_texts,
)
from tablewright_client._steps import Plan
from tablewright_client._tables import (
    Bots,
    Clock,
    Hints,
    PlayerKeys,
    bot_messages,
    clock_message,
    hints_value,
    keys_by_seat,
    public_keys,
)


@dataclass(frozen=True)
class NewGame:
    """One of the games of `create_games`. These are the arguments of `create_game`."""

    ruleset: str
    players: Players = None
    _: KW_ONLY
    table_rules: TableRules = None
    clock: Clock | None = None
    bots: Bots = ()
    start_paused: bool = False
    players_sign: bool = False
    player_keys: PlayerKeys = None
    hints: Hints = None
    labels: Mapping[str, str] | None = None
    event: str = ""
    include: pb.Include | None = None


def new_game(
    ruleset: str, players: Players, table_rules: TableRules, include: pb.Include | None
) -> pb.CreateGameRequest:
    count, names = count_and_names(players)
    return pb.CreateGameRequest(
        ruleset=ruleset,
        players=names,
        player_count=0 if names else count,
        table_rules=rule_texts(table_rules),
        include=include,
    )


def create_game(retry: Retry, game: NewGame, request_id: str | None) -> Plan[Progress]:
    request = yield from _refereed_request(retry, game)
    request.request_id = request_id or new_request_id()
    return _hosted((yield from call(retry, "CreateGame", request)))


def create_games(
    retry: Retry, games: Iterable[NewGame], same_deals: bool, request_id: str | None
) -> Plan[list[Progress]]:
    request = pb.CreateGamesRequest(
        same_deals=same_deals, request_id=request_id or new_request_id()
    )
    for game in games:
        if not isinstance(game, NewGame):
            raise TypeError(f"An item of `games` is a NewGame, not {type(game).__name__}.")
        request.requests.append((yield from _refereed_request(retry, game)))
    reply: pb.CreateGamesResponse = yield from call(retry, "CreateGames", request)
    return [_hosted(created) for created in reply.games]


def _refereed_request(retry: Retry, game: NewGame) -> Plan[pb.CreateGameRequest]:
    request = new_game(game.ruleset, game.players, game.table_rules, game.include)
    request.start_paused, request.players_sign = game.start_paused, game.players_sign
    request.event = game.event
    if game.clock is not None:
        request.clock.CopyFrom(clock_message(game.clock))
    request.bots.extend(bot_messages(game.bots))
    player_keys = game.player_keys
    if isinstance(player_keys, Mapping):
        player_keys = keys_by_seat(player_keys, (yield from _seats(retry, request)))
    request.player_keys.extend(public_keys(player_keys or ()))
    request.hints = hints_value(game.hints)
    request.labels.update(game.labels or {})
    return request


def _hosted(reply: pb.CreateGameResponse) -> Progress:
    progress = Progress(reply.update, reply.setup, reply.tokens.host, reply.sides)
    progress.tokens = Tokens(tuple(reply.tokens.seats), reply.tokens.spectator, reply.tokens.host)
    return progress


def _seats(retry: Retry, request: pb.CreateGameRequest) -> Plan[int]:
    """How many the game will have. It is 0 for a game that the server does not know."""
    if count := len(request.players) or request.player_count:
        return count
    reply: pb.ListRulesetsResponse = yield from call(
        retry, "ListRulesets", pb.ListRulesetsRequest()
    )
    return next((r.default_player_count for r in reply.rulesets if r.name == request.ruleset), 0)


def create_open_game(
    retry: Retry,
    request: pb.CreateGameRequest,
    seed: Seed,
    script: Sequence[Event] | None,
    sheet: str,
) -> Plan[Progress]:
    chosen_seed, scripted = chance_of(seed, script)
    if scripted is None:
        request.open.seed = chosen_seed
    else:
        request.open.script.CopyFrom(scripted)
    request.open.sheet = sheet
    request.include.sheet_lines = True
    reply: pb.CreateGameResponse = yield from call(retry, "CreateGame", request)
    progress = Progress(reply.update, reply.setup, sides=reply.sides)
    progress.sheet_lines = list(reply.update.sheet_lines)
    return progress


def resume_game(retry: Retry, state: State | OpenState, token: str) -> Plan[Progress]:
    whole = State(open=state) if isinstance(state, OpenState) else state
    request = pb.GetViewRequest(state=whole, token=token)
    reply: pb.GetViewResponse = yield from call(retry, "GetView", request)
    return Progress(reply.update, None, token, now_ms=reply.now_ms)


def join_game(retry: Retry, game_id: str, token: str, include: pb.Include | None) -> Plan[Progress]:
    return progress_from((yield from get_game(retry, game_id, token, include)), token)


def progress_from(reply: pb.GetGameResponse, token: str) -> Progress:
    return Progress(reply.update, reply.setup, token, reply.sides, reply.now_ms)


def get_game(
    retry: Retry, game_id: str, token: str, include: pb.Include | None
) -> Plan[pb.GetGameResponse]:
    request = pb.GetGameRequest(game_id=game_id, token=token, include=include)
    try:
        reply: pb.GetGameResponse = yield from call(retry, "GetGame", request)
    except NotFound as error:
        if re.fullmatch("[0-9a-f]{32}", game_id):
            raise
        # The server's sentence quotes the id, and this one may be a token in the wrong place.
        message = "There is no such game. An id is 32 lower-case hexadecimal digits."
        raise NotFound(error.code, error.reason, message) from None
    return reply
