"""What a game handle carries. It does no I/O."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import monotonic

from grpc import StatusCode

from tablewright.v1.game_pb2 import Action, Event, Outcome, Setup, State, View
from tablewright.v1.log_pb2 import Receipt
from tablewright.v1.referee_pb2 import ApplyRequest, Include, ReplaceTokenRequest, Update
from tablewright.v1.table_pb2 import Roster, SeatClock
from tablewright_client._errors import DataLoss, StaleState
from tablewright_client._files import receipt_file
from tablewright_client._signer import Signer
from tablewright_client._states import format_state


@dataclass(frozen=True)
class Tokens:
    """The secrets of a refereed game. Hand each only to its owner. A bot's seat has an empty one."""

    seats: tuple[str, ...] = field(repr=False)
    spectator: str = field(repr=False)
    host: str = field(repr=False)


class Progress:
    """One caller's place in one game. Threads may share it."""

    def __init__(
        self,
        update: Update,
        setup: Setup | None,
        token: str = "",
        sides: Sequence[int] = (),
        now_ms: int = 0,
    ) -> None:
        self.update = update
        self.runs_out_at = _runs_out_at(update, now_ms)
        self.game_id = update.receipt.game_id
        self.setup = setup
        self.sides = tuple(sides)
        self.token = token
        self.tokens: Tokens | None = None
        self.host_replacement: ReplaceTokenRequest | None = None
        """Kept until it succeeds, since only the same request can fetch a token that it has made."""
        self.sheet_lines: list[str] | None = None
        self.signer: Signer | None = None
        self._spare_request_id = ""
        self._lock = threading.Lock()

    def advance(self, update: Update, now_ms: int = 0) -> None:
        with self._lock:
            if self.game_id:
                self._advance_refereed(update, now_ms)
            else:
                self._advance_open(update)

    def _advance_refereed(self, update: Update, now_ms: int) -> None:
        held = self.update
        is_other = update.position == held.position and update.receipt.digest != held.receipt.digest
        if is_other or (update.position < held.position and update.HasField("outcome")):
            message = "The server contradicts this handle's receipt. Keep it, as the proof."
            raise DataLoss(StatusCode.DATA_LOSS, "LOG_LOST_ENTRIES", message)
        if update.position >= held.position:
            if self.signer is not None:
                self.signer.admit(update)
            self.update, self.runs_out_at = update, _runs_out_at(update, now_ms)

    def _advance_open(self, update: Update) -> None:
        """No log settles a race between two moves on one open game, so the handle does."""
        if update.position <= self.update.position:
            raise StaleState(StatusCode.ABORTED, "STALE_STATE", "Another action came first.")
        self.update = update
        if self.sheet_lines is not None:
            self.sheet_lines += update.sheet_lines

    def acting(
        self, action: Action, seat: int | None, note: str, include: Include | None
    ) -> ApplyRequest:
        """The state and the signed receipt are of one update, even if a watch moves the handle."""
        with self._lock:
            request = ApplyRequest(
                state=self.update.state,
                action=action,
                token=self.token,
                seat=seat,
                note=note,
                include=include,
            )
            if self.signer is not None:
                request.signature = self.signer.sign(request.action, self.update.receipt)
            return request

    def cutting(self) -> ApplyRequest | None:
        """None unless this handle's cut is due."""
        with self._lock:
            return None if self.signer is None else self.signer.cutting(self.update)

    def receipts(self) -> list[Receipt]:
        """Those that this handle has signed, and its latest, in order."""
        with self._lock:
            latest = self.update.receipt
            return [latest] if self.signer is None else self.signer.receipts_with(latest)

    @contextmanager
    def request_id(self) -> Iterator[str]:
        """A new one, unless the last action has failed: the caller may be repeating that."""
        with self._lock:
            request_id, self._spare_request_id = self._spare_request_id or new_request_id(), ""
        try:
            yield request_id
        except BaseException:
            self._spare_request_id = request_id
            raise

    def token_of(self, seat: int) -> str:
        if self.tokens is None:
            raise ValueError("Only the handle from create_game has the seats' tokens.")
        if not 0 <= seat < len(self.tokens.seats):
            raise ValueError(f"There is no seat {seat}.")
        if not self.tokens.seats[seat]:
            raise ValueError(f"Seat {seat} is a bot's, so it has no token.")
        return self.tokens.seats[seat]

    def keep_token(self, seat: int | None, token: str) -> None:
        with self._lock:
            if self.tokens is None:
                return
            if seat is None:
                self.tokens = replace(self.tokens, spectator=token)
            else:
                seats = list(self.tokens.seats)
                seats[seat] = token
                self.tokens = replace(self.tokens, seats=tuple(seats))

    def begin_host_replacement(self) -> ReplaceTokenRequest:
        with self._lock:
            self.host_replacement = self.host_replacement or ReplaceTokenRequest(
                game_id=self.refereed_id("tokens"),
                token=self.token,
                host=True,
                request_id=new_request_id(),
            )
            return self.host_replacement

    def end_host_replacement(self, request: ReplaceTokenRequest, token: str) -> None:
        with self._lock:
            if request is not self.host_replacement:
                return  # Another reply to it came first, and the token may be newer by now.
            self.token = token
            self.host_replacement = None
            if self.tokens is not None:
                self.tokens = replace(self.tokens, host=token)

    def refereed_id(self, wanted: str) -> str:
        if not self.game_id:
            raise ValueError(f"An open game is in no log, so it has no {wanted}.")
        return self.game_id


def new_request_id() -> str:
    return secrets.token_urlsafe(24)


def _runs_out_at(update: Update, now_ms: int) -> float | None:
    """By `monotonic`. The reply to an action has no `now_ms`, since its entry has just been made."""
    if not update.HasField("deadline_ms"):
        return None
    return monotonic() + (update.deadline_ms - max(now_ms, update.time_ms)) / 1000


class Handle:
    """A game at the latest position that this handle has seen."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def __repr__(self) -> str:
        view, setup = self.view, self._progress.setup
        shown = view.plugin.ruleset or (view.WhichOneof("game") or "game").replace("_", "-")
        ruleset = shown if setup is None else setup.ruleset
        return f"<{type(self).__name__} {ruleset} {self.id or 'open'} at position {self.position}>"

    @property
    def id(self) -> str:
        """No secret. Empty for an open game."""
        return self._progress.game_id

    @property
    def token(self) -> str:
        """The token that this handle sends. Empty for an open game."""
        return self._progress.token

    @property
    def tokens(self) -> Tokens:
        """Every token of the game. Only the handle from `create_game` has them."""
        if self._progress.tokens is None:
            raise AttributeError("Only the handle from create_game has the game's tokens.")
        return self._progress.tokens

    @property
    def setup(self) -> Setup:
        """The game, its players and its table rules."""
        if self._progress.setup is None:
            raise AttributeError("A handle that was resumed from a state has not seen the setup.")
        return self._progress.setup

    @property
    def sides(self) -> list[int]:
        """By seat, its side: its place in `scores`, and its number among the winners."""
        if self._progress.setup is None:
            raise AttributeError("A handle that was resumed from a state has not seen the sides.")
        return list(self._progress.sides)

    @property
    def update(self) -> Update:
        """The latest update, whole. The properties below are its parts."""
        return self._progress.update

    @property
    def state(self) -> State:
        return self.update.state

    @property
    def position(self) -> int:
        """The number of actions taken so far, table actions included."""
        return self.update.position

    @property
    def scores(self) -> list[int]:
        """By side."""
        return list(self.update.scores)

    @property
    def turn(self) -> int | None:
        """The seat to move. None before the first deal, at the end, and where a round hides it."""
        update = self.update
        return update.turn if update.HasField("turn") else None

    @property
    def seat(self) -> int | None:
        """The token's seat. None for the host, for a spectator and in an open game."""
        view = self.view
        return view.seat if self.id and view.HasField("seat") else None

    @property
    def may_move(self) -> bool:
        """Whether it is this token's turn, with no pause and no bot in its seat."""
        update, seat = self.update, self.seat
        is_turn = update.HasField("turn") and update.turn == seat
        return is_turn and not update.paused and seat not in update.bot_seats

    @property
    def clocks(self) -> Sequence[SeatClock]:
        """By seat, the time left at `update.time_ms`. Empty if the game has no clock."""
        return self.update.clocks

    @property
    def deadline_ms(self) -> int | None:
        """When the seat to move runs out, by the clock of `update.time_ms`. None if no clock runs."""
        update = self.update
        return update.deadline_ms if update.HasField("deadline_ms") else None

    @property
    def time_left_ms(self) -> int | None:
        """How long the seat to move has from now. None if no clock runs."""
        runs_out_at = self._progress.runs_out_at
        return None if runs_out_at is None else max(round((runs_out_at - monotonic()) * 1000), 0)

    @property
    def bot_seats(self) -> list[int]:
        """The seats that a bot holds now."""
        return list(self.update.bot_seats)

    @property
    def paused(self) -> bool:
        return self.update.paused

    @property
    def roster(self) -> Roster | None:
        """Who has sat down, and who has cut. None unless players sign."""
        update = self.update
        return update.roster if update.HasField("roster") else None

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended. None while it runs."""
        update = self.update
        return update.outcome if update.HasField("outcome") else None

    @property
    def view(self) -> View:
        """What the token may see. In an open game, what the seat that acted last may see.

        Until a round is over, it is empty for a token that may see no seat's cards.
        """
        return self.update.view

    @property
    def events(self) -> Sequence[Event]:
        """What led to this position."""
        return self.update.events

    @property
    def receipt(self) -> Receipt | None:
        """The server's signed word for the furthest position seen. None in an open game."""
        return self.update.receipt if self.id else None

    def sheet(self) -> str:
        """An open game's score sheet so far."""
        lines = self._progress.sheet_lines
        if lines is None:
            raise ValueError(
                "Only an open game that began from a deal or a sheet has a score sheet."
            )
        return "".join(f"{line}\n" for line in lines)

    def state_text(self) -> str:
        """The state in protobuf's JSON form, for `parse_state` or any other client.

        It holds no token. An open game's shows every card.
        """
        return format_state(self.state)

    def receipt_text(self) -> str:
        """The latest receipt, after any that this handle has signed, as `save_receipt` writes them."""
        self._progress.refereed_id("receipt")
        signer, (first, *others) = self._progress.signer, self._progress.receipts()
        head = "" if signer is None else signer.ledger_head
        return b"".join([receipt_file(first, head), *map(receipt_file, others)]).decode()
