"""Guests: callers with no API key, whom a token admits to its own game, within limits of its own."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, Final

from tablewright.engine.rulesets import latest_rulesets
from tablewright.games.refusal import Refusal
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.roles import SPECTATOR, Role
from tablewright.server import limits
from tablewright.server.methods import CallInfo
from tablewright.server.service import Service

_PUBLIC: Final = {"ListRulesets", "GetPublicKeys"}
_BY_STATE: Final = {"Apply", "GetView", "ListLegalActions", "CheckAction", "SuggestAction"}
_BY_GAME_ID: Final = {"GetGame", "WatchGame", "GetRecord", "ReplaceToken"}
GUESTS_METHODS: Final = _PUBLIC | _BY_STATE | _BY_GAME_ID

_SECONDS_A_CALL: Final = 1 / limits.TOKEN_CALLS_A_SECOND
_BURST_SECONDS: Final = limits.TOKEN_BURST * _SECONDS_A_CALL


class Guests:
    def __init__(self, service: Service) -> None:
        self._service = service
        longest_state = max(ruleset.state_room for ruleset in latest_rulesets().values())
        self.max_request_bytes = limits.GUEST_REQUEST_BYTES + longest_state * 4 // 3
        self._under_way: Counter[tuple[str, bool]] = Counter()
        self._paid_until: dict[str, float] = {}
        """By token, when its calls so far would have been made at the steady rate."""
        self._forgot_at = monotonic()

    @contextmanager
    def admitted(self, request: Any, call: CallInfo, *, is_stream: bool) -> Iterator[None]:
        if call.method in _PUBLIC:
            # One limit for all callers would let any of them shut out the others.
            yield
            return
        is_spectator = self._role(request, call).name == SPECTATOR.name
        most = limits.SPECTATOR_STREAMS if is_spectator and is_stream else limits.TOKEN_CALLS
        key = request.token, is_stream
        if self._under_way[key] >= most:
            what = "streams open" if is_stream else "calls under way"
            raise _too_many(f"has {most} {what}")
        self._charge(request.token)
        self._under_way[key] += 1
        try:
            yield
        finally:
            self._under_way[key] -= 1
            if not self._under_way[key]:
                del self._under_way[key]

    def _role(self, request: Any, call: CallInfo) -> Role:
        """Refuse any token that is not of the request's game. That takes no read of the log."""
        by_state = call.method in _BY_STATE
        if not request.token or (by_state and request.state.HasField("open")):
            raise Refusal(
                ServiceReason.BAD_API_KEY,
                "Send a refereed game's token, or an API key in the header "
                "`authorization: Bearer KEY`.",
            )
        if by_state:
            call.unsealed = self._service.unseal(request.state)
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
            raise _too_many(f"is making over {limits.TOKEN_CALLS_A_SECOND} calls a second")
        self._paid_until[token] = paid_until


def _too_many(fault: str) -> Refusal:
    return Refusal(ServiceReason.OVERLOADED, f"This token {fault}. Try again shortly.")
