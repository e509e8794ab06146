"""The fixed limits on a request. docs/settings.md lists them with the adjustable ones."""

from collections.abc import Mapping
from typing import Final

from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.referee.reasons import ServiceReason, overloaded

MAX_MESSAGE_BYTES: Final = 2 * 2**20
MAX_BYTES_IN_FLIGHT: Final = 64 * 2**20
MAX_BATCH: Final = 1024
MAX_REPLY_BYTES: Final = 4 * 2**20
"""What gRPC clients accept by default."""
MAX_BATCH_REPLY_BYTES: Final = 3 * 2**20
"""The result that passes this, and the refusals of the rest, still fit in a reply."""
MAX_SEALED_UPDATE_BYTES: Final = 40 * 2**10
"""No built-in game's update is longer: the widest board, every seat, and a page of long plays."""
LARGE_REQUEST_BYTES: Final = 4 * 2**10
"""The states, scripts and sheets of a longer request are read in another process."""
STREAM_WINDOW: Final = 64
"""The calls of one stream that are worked on at once."""
MAX_LABELS: Final = 16
MAX_LABEL_KEY: Final = 64
MAX_LABEL_VALUE: Final = 256
MAX_NOTE: Final = 256
MIN_REQUEST_ID: Final = 22
MAX_REQUEST_ID: Final = 128

PLUGIN_SECONDS: Final = 2
"""For one call into a plug-in on the event loop, where all other calls wait for it."""
PLUGIN_SECONDS_ELSEWHERE: Final = 5
PLUGIN_SEARCH_SECONDS: Final = 15
"""A strong bot's whole search counts as one call, and must fit on a busy machine too."""

GUEST_REQUEST_BYTES: Final = 32 * 2**10
"""For a caller with only a token. Room is added for the longest state of any plug-in."""
TOKEN_CALLS: Final = 16
"""The calls that such a caller may have under way or unread, and also its streams."""
TOKEN_UNREAD_BYTES: Final = 2**20
SPECTATOR_STREAMS: Final = 256
"""All of a game's spectators share one token."""
TOKEN_CALLS_A_SECOND: Final = 100
TOKEN_BURST: Final = 1000

MAX_LEDGER_READERS: Final = 256
"""The requests under `/ledger/` that may wait: so many with an API key, and as many without."""

MAX_UNFINISHED_REQUESTS: Final = 1024
"""On each port. Over gRPC, this and the next are only for callers with no API key."""
PATIENCE_SECONDS: Final = 10
"""For a whole request to arrive, and over HTTP for a caller to go on reading its reply."""

LARGE_JSON_BYTES: Final = 32 * 2**10
"""A longer body is turned into a message in another process."""
MAX_HTTP_HEAD_BYTES: Final = 16 * 2**10
HTTP_IDLE_SECONDS: Final = 120
"""Longer than proxies keep an idle connection, so that none reuses one that is just being closed."""
GRPC_HANDSHAKE_SECONDS: Final = 10
GRPC_IDLE_SECONDS: Final = 3600
"""gRPC's clients leave by themselves after half an hour. Closed before that, some print a complaint."""
GRPC_IDLE_SECONDS_IF_FEW: Final = 20
FEW_CONNECTIONS: Final = 4096


def is_long(reply: bytes) -> bool:
    """Whether it counts as unread until it has been sent."""
    return len(reply) > MAX_SEALED_UPDATE_BYTES


def too_long(most: int, *, is_guest: bool) -> Refusal:
    whose = " with no API key" if is_guest else ""
    return Refusal(Reason.LIMIT_EXCEEDED, f"A request{whose} has at most {most} bytes.")


def too_slow() -> Refusal:
    late = f"A request must arrive whole within {PATIENCE_SECONDS} seconds."
    return Refusal(ServiceReason.DEADLINE_PASSED, late)


def too_many_arriving() -> Refusal:
    return overloaded("Too many requests are arriving.")


def check_length(what: str, text: str, most: int) -> None:
    if len(text) > most:
        raise Refusal(
            Reason.LIMIT_EXCEEDED, f"{what} {quote(text)} is over {most} characters long."
        )


def check_labels(labels: Mapping[str, str]) -> None:
    if len(labels) > MAX_LABELS:
        raise Refusal(Reason.LIMIT_EXCEEDED, f"A game has at most {MAX_LABELS} labels.")
    for key, value in sorted(labels.items()):
        if not key or "=" in key:
            raise Refusal(Reason.MALFORMED_REQUEST, "A label's key may not be empty or hold `=`.")
        check_length("The label", key, MAX_LABEL_KEY)
        check_length("The label's value", value, MAX_LABEL_VALUE)


def check_secret_request_id(request_id: str) -> None:
    """For a call whose repeat gives out the host's token."""
    if not MIN_REQUEST_ID <= len(request_id) <= MAX_REQUEST_ID:
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            f"A request id needs 128 random bits, in {MIN_REQUEST_ID} to {MAX_REQUEST_ID} characters.",
        )
