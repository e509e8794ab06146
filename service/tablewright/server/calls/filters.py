"""Which games a caller is told of, in a list or in the feed."""

from tablewright.engine.rulesets import find_ruleset
from tablewright.games.refusal import Refusal
from tablewright.referee.reasons import ServiceReason
from tablewright.server.calls import limits
from tablewright.server.calls.methods import CallInfo
from tablewright.v1.game_pb2 import Setup
from tablewright.v1.referee_pb2 import ListGamesRequest, WatchGamesRequest


class SetupFilter:
    def __init__(self, request: ListGamesRequest | WatchGamesRequest) -> None:
        limits.check_labels(request.labels)
        self._ruleset = find_ruleset(request.ruleset).name if request.ruleset else None
        self._labels = sorted(request.labels.items())

    def takes_all(self) -> bool:
        return self._ruleset is None and not self._labels

    def accepts(self, setup: Setup) -> bool:
        has_labels = all(setup.labels.get(key) == value for key, value in self._labels)
        return has_labels and self._ruleset in (None, setup.ruleset)


def owner_of(call: CallInfo) -> str | None:
    """None stands for every owner."""
    if not call.scope:
        return None
    if not call.owner:
        raise Refusal(
            ServiceReason.NOT_PERMITTED,
            "Only an API key with a name may list games or follow their feed. The operator names "
            "one in the key file.",
        )
    return call.owner
