"""`CreateGame` and `CreateGames`."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext
from typing import Final, NamedTuple

from tablewright.engine.game import Game
from tablewright.engine.setups import game_from
from tablewright.games.refusal import Reason, Refusal
from tablewright.match.match import Match
from tablewright.match.rounds import MAX_GAMES
from tablewright.referee.keys.roles import HOST, USHER, Role
from tablewright.referee.pacing import Pace
from tablewright.referee.reasons import created_otherwise
from tablewright.referee.signed_match import SignedMatch
from tablewright.server.calls import costly_work, limits
from tablewright.server.calls.limits import LARGE_REQUEST_BYTES
from tablewright.server.calls.methods import CallInfo
from tablewright.server.calls.open_games import create_open, requested_game
from tablewright.server.calls.service import Service
from tablewright.server.calls.setups import first_tokens, requested_setup
from tablewright.server.calls.updates import Extras, read_extras
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Setup

_AT_ONCE_BESIDE_MOVES: Final = 2


class _Wanted(NamedTuple):
    """A refereed game's request that has been checked."""

    game: Game
    setup: Setup
    host: Role
    extras: Extras


class Creating:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._turns = asyncio.Semaphore(_AT_ONCE_BESIDE_MOVES)

    async def create_game(self, request: pb.CreateGameRequest, call: CallInfo) -> bytes:
        if request.HasField("open"):
            return await self._create_open(request, call)
        referee, wanted = self._service.referee, await self._read(request, call)
        if wanted.extras.legal_actions:
            self._service.offloader.admit_move(wanted.game)
        request_id = _scoped(call, ".", request.request_id) if request.request_id else None
        async with self._in_turn():
            first = await referee.create(wanted.game, wanted.setup, request_id, call.owner)
        call.game_id = first.game_id
        reply = await self._reply(wanted, first, call, after_move=True)
        return reply.SerializeToString(deterministic=True)

    async def create_games(self, request: pb.CreateGamesRequest, call: CallInfo) -> bytes:
        """The reply is written first, so that no game is made if it would be too long to send."""
        referee, pace = self._service.referee, self._service.pacer.pace()
        tables = await self._read_all(request, call, pace)
        request_id = request.request_id or secrets.token_hex(32)
        *game_ids, next_id = [
            referee.id_for(_scoped(call, f":{place}.", request_id))
            for place in range(len(tables) + 1)
        ]
        shared_seed = referee.seed_for(tables[0].setup) if request.same_deals else b""
        in_round, dealt = Setup(round=game_ids if request.same_deals else []), []
        for place, (game, setup, *_) in enumerate(tables):
            await pace.step()
            setup.MergeFrom(in_round)
            seed = shared_seed or referee.seed_for(setup)
            with _naming(place):
                dealt.append(await referee.deal(game, setup, game_ids[place], seed, call.owner))
        reply = await self._reply_to_all(tables, [each.first for each in dealt], call, pace)
        call.game_id = game_ids[0]
        async with self._in_turn():
            if await referee.start(dealt):
                return reply

        if await referee.reader.has_had(next_id) or not await referee.reader.has_had(game_ids[-1]):
            raise created_otherwise()  # It has made more games, or fewer.
        firsts = [
            await referee.created_before(game_id, each.setup)
            for game_id, each in zip(game_ids, tables, strict=True)
        ]
        return await self._reply_to_all(tables, firsts, call, pace)

    @asynccontextmanager
    async def _in_turn(self) -> AsyncIterator[None]:
        """Each creation is a commit of its own, and a move would wait behind all that had begun."""
        pacer, is_crowded = self._service.pacer, self._turns.locked()
        async with self._turns if pacer.is_in_play() else nullcontext():
            if is_crowded:
                await pacer.turn()
            yield

    async def _create_open(self, request: pb.CreateGameRequest, call: CallInfo) -> bytes:
        if call.size <= LARGE_REQUEST_BYTES:
            return await self._service.offloader.create_open(request)
        reply = await self._service.elsewhere(create_open, request)
        if len(reply) > limits.MAX_REPLY_BYTES:
            raise Refusal(
                Reason.LIMIT_EXCEEDED,
                "The sheet's lines would not fit in a reply. Leave out `include.sheet_lines`.",
            )
        return reply

    async def _read(self, request: pb.CreateGameRequest, call: CallInfo) -> _Wanted:
        if min(call.size, request.ByteSize()) <= LARGE_REQUEST_BYTES:
            game = requested_game(request)
        else:
            written = await self._service.elsewhere(costly_work.setup, request)
            game = game_from(Setup.FromString(written))
        limits.check_labels(request.labels)
        if request.request_id:
            limits.check_secret_request_id(request.request_id)
        setup, host = requested_setup(request, game, call), USHER if request.players_sign else HOST
        undealt = Match(game, 0, 0, None, [])
        return _Wanted(game, setup, host, read_extras(request.include, undealt, host))

    async def _read_all(
        self, request: pb.CreateGamesRequest, call: CallInfo, pace: Pace
    ) -> list[_Wanted]:
        _check_count(len(request.requests), request.same_deals)
        if request.request_id:
            limits.check_secret_request_id(request.request_id)
        tables = []
        for place, each in enumerate(request.requests):
            await pace.step()
            with _naming(place):
                _check_one_of_many(each)
                tables.append(await self._read(each, call))
                if request.same_deals:
                    _check_same_rules(tables[0].setup, tables[-1].setup)
        return tables

    async def _reply(
        self, wanted: _Wanted, first: SignedMatch, call: CallInfo, *, after_move: bool = False
    ) -> pb.CreateGameResponse:
        service, (game, setup, host, extras) = self._service, wanted
        if extras.needs_teller():
            service.tellers.add(first, setup)
        update = await service.sealed_update(first, host, extras, call, after_move=after_move)
        return pb.CreateGameResponse(
            update=pb.Update.FromString(update),
            game_id=first.game_id,
            tokens=first_tokens(service.referee.key_of(first), first),
            setup=setup,
            sides=game.sides(),
        )

    async def _reply_to_all(
        self, tables: Sequence[_Wanted], firsts: Sequence[SignedMatch], call: CallInfo, pace: Pace
    ) -> bytes:
        parts, room = [], limits.MAX_REPLY_BYTES
        for wanted, first in zip(tables, firsts, strict=True):
            await pace.step()
            part = pb.CreateGamesResponse(games=[await self._reply(wanted, first, call)])
            parts.append(part.SerializeToString(deterministic=True))
            if (room := room - len(parts[-1])) < 0:
                raise Refusal(
                    Reason.LIMIT_EXCEEDED,
                    f"Only {len(parts) - 1} of these games would fit in a reply. Ask for fewer, or "
                    "for less in `include`.",
                )
        return b"".join(parts)


def _scoped(call: CallInfo, kind: str, request_id: str) -> bytes:
    """So that two API keys, or the two calls, never make the same game."""
    return f"{call.scope.hex()}{kind}{request_id}".encode()


@contextmanager
def _naming(place: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise refusal.reworded(f"In `requests[{place}]`: {refusal.message}") from refusal.__cause__


def _check_count(games: int, same_deals: bool) -> None:
    if games > MAX_GAMES:
        raise Refusal(
            Reason.LIMIT_EXCEEDED, f"A call creates at most {MAX_GAMES} games, and not {games}."
        )
    if games < 1 + same_deals:
        least = "two games to share their deals" if same_deals else "one game"
        raise Refusal(Reason.MALFORMED_REQUEST, f"`requests` needs at least {least}.")


def _check_one_of_many(request: pb.CreateGameRequest) -> None:
    if request.HasField("open"):
        raise Refusal(Reason.REFEREED_GAMES_ONLY, "For an open game, call CreateGame.")
    if request.request_id:
        raise Refusal(Reason.MALFORMED_REQUEST, "Give one request id, for the whole call.")


def _check_same_rules(first: Setup, other: Setup) -> None:
    for what, is_same in [
        ("another game", other.ruleset == first.ruleset),
        ("another number of players", len(other.players) == len(first.players)),
        ("other table rules", other.table_rules == first.table_rules),
    ]:
        if not is_same:
            raise Refusal(
                Reason.MALFORMED_REQUEST,
                f"It has {what} than the first request, so the two cannot share their deals.",
            )
