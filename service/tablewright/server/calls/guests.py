"""Guests: callers with no API key, whom a token admits to its own game, within limits of its own.

A guest holds a call until it has read the reply. That is counted by game and role, since a server cannot
tell without the log whether a token has been replaced. Guests' replies take no room from other callers.
"""

from time import monotonic
from typing import Any, Final

from tablewright.engine.rulesets import latest_rulesets
from tablewright.games.refusal import Refusal
from tablewright.referee.keys.roles import SPECTATOR, Role
from tablewright.referee.reasons import ServiceReason, overloaded
from tablewright.server import READ_LEDGER
from tablewright.server.calls import limits
from tablewright.server.calls.methods import CallInfo
from tablewright.server.calls.service import Service

_PUBLIC: Final = {"ListRulesets", "GetPublicKeys", READ_LEDGER}
_BY_STATE: Final = {"Apply", "GetView", "ListLegalActions", "CheckAction", "SuggestAction"}
_BY_GAME_ID: Final = {"Sit", "GetGame", "WatchGame", "GetRecord", "ReplaceToken"}
_STREAMS: Final = {"WatchGame", "GetRecord"}
GUESTS_METHODS: Final = _PUBLIC | _BY_STATE | _BY_GAME_ID

_SECONDS_A_CALL: Final = 1 / limits.TOKEN_CALLS_A_SECOND
_BURST_SECONDS: Final = limits.TOKEN_BURST * _SECONDS_A_CALL


class Guests:
    def __init__(self, service: Service) -> None:
        self._service = service
        longest_state = max(ruleset.messages.state_room for ruleset in latest_rulesets().values())
        self.max_request_bytes = limits.GUEST_REQUEST_BYTES + longest_state * 4 // 3
        self.unread_bytes = 0
        self._held: dict[tuple[str | None, str], list[CallInfo]] = {}
        self._paid_until: dict[str, float] = {}
        """By token, when its calls so far would have been made at the steady rate."""
        self._forgot_at = monotonic()

    async def admit(self, request: Any, call: CallInfo) -> None:
        """`release` must follow, once the reply is sent."""
        if call.method in _PUBLIC:
            return  # One limit for all callers would let any of them shut out the others.
        role = await self._role(request, call)
        key = call.game_id, role.name
        held = self._held.get(key, [])
        # What a replaced token holds must not shut out its successor, so that has a second share.
        not_older = [
            each for each in held if each.guest and each.guest.generation >= role.generation
        ]
        self._check_room(call, role, not_older, shares=1)
        self._check_room(call, role, held, shares=2)
        self._charge(request.token)
        call.guest = role
        self._held.setdefault(key, held).append(call)

    def release(self, call: CallInfo) -> None:
        if call.guest is not None:
            key = call.game_id, call.guest.name
            self._held[key].remove(call)
            if not self._held[key]:
                del self._held[key]

    def _check_room(self, call: CallInfo, role: Role, held: list[CallInfo], shares: int) -> None:
        is_stream = call.method in _STREAMS
        is_crowd = is_stream and role.name == SPECTATOR.name
        most = limits.SPECTATOR_STREAMS if is_crowd else limits.TOKEN_CALLS
        if sum((each.method in _STREAMS) == is_stream for each in held) >= most * shares:
            what = "streams open" if is_stream else "calls under way"
            raise overloaded(f"This token has {most} {what}.")
        is_scarce = self.unread_bytes > limits.MAX_BYTES_IN_FLIGHT
        most_bytes = 0 if is_scarce and shares == 1 else limits.TOKEN_UNREAD_BYTES * shares
        if sum(each.unread_bytes for each in held) > most_bytes:
            raise overloaded("This token has long replies that it has not read.")

    async def _role(self, request: Any, call: CallInfo) -> Role:
        """Refuse any token that is not of the request's game. That takes no read of the log."""
        by_state = call.method in _BY_STATE
        if not request.token or (by_state and request.state.HasField("open")):
            raise Refusal(
                ServiceReason.BAD_API_KEY,
                "Send a refereed game's token, or an API key in the header "
                "`authorization: Bearer KEY`.",
            )
        if by_state:
            call.unsealed = await self._service.unseal(request.state)
        game_id = request.game_id if call.unsealed is None else call.unsealed.game_id
        role = self._service.referee.role(game_id, request.token)
        call.game_id = game_id
        return role

    def _charge(self, token: str) -> None:
        now = monotonic()
        if now > self._forgot_at + _BURST_SECONDS:
            self._paid_until = {each: at for each, at in self._paid_until.items() if at > now}
            self._forgot_at = now
        paid_until = max(now, self._paid_until.get(token, now)) + _SECONDS_A_CALL
        if paid_until > now + _BURST_SECONDS:
            raise overloaded(
                f"This token is making over {limits.TOKEN_CALLS_A_SECOND} calls a second."
            )
        self._paid_until[token] = paid_until
