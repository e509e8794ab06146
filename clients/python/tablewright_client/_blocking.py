"""The blocking client. It only takes the steps of the plans that it shares with the asyncio one."""

import threading
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any, Literal, Self, cast

import grpc

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Event, OpenState, State, View
from tablewright.v1.log_pb2 import PublicKey
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tablewright_client import _following, _hosting, _playing, _sitting, _starting, _tables
from tablewright_client._actions import AnyAction
from tablewright_client._channel import DEFAULT_ADDRESS, Target, Tls
from tablewright_client._errors import TablewrightError, closed, from_status
from tablewright_client._files import FileName, public_keys_file, save
from tablewright_client._handle import Handle, Progress
from tablewright_client._player_key import PlayerKey
from tablewright_client._retry import Retry, call
from tablewright_client._setup import Players, Seed, TableRules
from tablewright_client._starting import NewGame
from tablewright_client._steps import Attempt, Item, Pause, Plan, Result, SeriesPlan, Step
from tablewright_client._tables import Bots, Clock, Hints, PlayerKeys


class Client:
    """A connection to a Tablewright server. Threads may share it."""

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        api_key: str | None = None,
        tls: Tls | None = None,
        timeout: float = 10.0,
        retry_for: float = 30.0,
    ) -> None:
        """Nothing is sent until the first call.

        `timeout` is the deadline of one attempt, in seconds. While a call's outcome is unknown it is
        repeated, for up to `retry_for` seconds.
        """
        self._target = Target(address, api_key, tls)
        self._retry = Retry(timeout, retry_for)
        self._sittings: _sitting.Unfinished = {}
        self._channel: grpc.Channel = self._target.open_channel(grpc)
        self._stub = RefereeServiceStub(self._channel)
        self._closed = threading.Event()

    def __repr__(self) -> str:
        return f"<Client {self._target.address}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Calls and watches that are under way end with Unavailable."""
        self._closed.set()
        self._channel.close()

    def rulesets(self) -> list[pb.Ruleset]:
        """The games that the server referees, with their player counts, table rules and how to play."""
        return list(self._run(call(self._retry, "ListRulesets", pb.ListRulesetsRequest())).rulesets)

    def create_game(
        self,
        ruleset: str,
        players: Players = None,
        *,
        table_rules: TableRules = None,
        clock: Clock | None = None,
        bots: Bots = (),
        start_paused: bool = False,
        players_sign: bool = False,
        player_keys: PlayerKeys = None,
        hints: Hints = None,
        labels: Mapping[str, str] | None = None,
        event: str = "",
        request_id: str | None = None,
        include: pb.Include | None = None,
    ) -> "Game":
        """Start a refereed game, as its host. `players` is their number, or their names.

        The server plays the seats in `bots`: [1, 2, 3], or with levels, {1: "quick", 3: "strong"}.
        With `start_paused`, no clock runs and nobody moves until the host calls `resume`.
        `event` is a public name for a set of games, which the ledger can show to be complete.
        The same secret `request_id` gives the same game again. By default it is random.

        With `players_sign`, the seats' tokens are invitations for `sit`, and the host sees no hand.
        `player_keys` then keeps seats for certain public keys: [key, None], or {0: key}.
        `hints` limits `suggest`: "none", "quick" or "any". It is "none" by default if players sign.
        """
        game = NewGame(
            ruleset,
            players,
            table_rules=table_rules,
            clock=clock,
            bots=bots,
            start_paused=start_paused,
            players_sign=players_sign,
            player_keys=player_keys,
            hints=hints,
            labels=labels,
            event=event,
            include=include,
        )
        return Game(self, self._run(_starting.create_game(self._retry, game, request_id)))

    def create_games(
        self, games: Iterable[NewGame], *, same_deals: bool = False, request_id: str | None = None
    ) -> list["Game"]:
        """Start up to 256 refereed games, all or none. Each handle is as from `create_game`.

        With `same_deals` they are a round: two or more with the same ruleset, table rules and number
        of players. Until all have ended, none gives its record, and spectators get no view.
        """
        plan = _starting.create_games(self._retry, games, same_deals, request_id)
        return [Game(self, progress) for progress in self._run(plan)]

    def create_open_game(
        self,
        ruleset: str = "",
        players: Players = None,
        *,
        table_rules: TableRules = None,
        seed: Seed = None,
        script: Sequence[Event] | None = None,
        sheet: str = "",
        include: pb.Include | None = None,
    ) -> "Game":
        """Start an open game: from a deal, or from where a score `sheet` stops.

        Its deals and draws come from the `seed` or the `script`, or else from a random seed.
        """
        request = _starting.new_game(ruleset, players, table_rules, include)
        plan = _starting.create_open_game(self._retry, request, seed, script, sheet)
        return Game(self, self._run(plan))

    def resume_game(self, state: State | OpenState, token: str = "") -> "Game":
        """Go on from a state that you kept, or an open one that you built."""
        return Game(self, self._run(_starting.resume_game(self._retry, state, token)))

    def join_game(self, game_id: str, token: str, *, include: pb.Include | None = None) -> "Game":
        """A refereed game at its latest position, as the holder of a token."""
        return Game(self, self._run(_starting.join_game(self._retry, game_id, token, include)))

    def sit(
        self, game_id: str, token: str, key: PlayerKey, *, include: pb.Include | None = None
    ) -> "Game":
        """Take the seat of an invitation, at a table where players sign, or go back to one's own.

        The handle signs each action. Keep it until the first deal, and watch or catch up: it alone
        has this player's cut, though in a round nobody cuts. If the call fails, repeat it on this client.
        In an event, it raises DataLoss unless the server shows the game's start in the ledger.
        """
        plan = _sitting.sit(self._retry, self._sittings, game_id, token, key, include)
        return Game(self, self._run(plan))

    def list_games(
        self,
        *,
        ruleset: str = "",
        status: _hosting.Status = None,
        player: str = "",
        labels: Mapping[str, str] | None = None,
        created_from_ms: int | None = None,
        created_before_ms: int | None = None,
        page_size: int = 0,
    ) -> Generator[pb.GameSummary, None, None]:
        """The refereed games that pass every filter, newest first. Pages are fetched as needed.

        A server with API keys lists only the games made under the name of this client's key.
        """
        filters = ruleset, status, player, labels, created_from_ms, created_before_ms
        return self._follow(_hosting.list_games(self._retry, *filters, page_size))

    def watch_games(
        self,
        *,
        after: str = "",
        event: str = "",
        ruleset: str = "",
        labels: Mapping[str, str] | None = None,
    ) -> Generator[pb.WatchGamesResponse, None, None]:
        """Each start and each end of the games that pass every filter, in order and for ever.

        It begins with the ledger, or `after` the `place` of a reply that you have dealt with. A lost
        connection is resumed with no gap and no repeat, for as long as it takes.
        """
        request = pb.WatchGamesRequest(after=after, event=event, ruleset=ruleset, labels=labels)
        return self._follow(_following.watch_games(request))

    def apply_batch(
        self, moves: Iterable[tuple["Game", AnyAction]]
    ) -> list[pb.Update | TablewrightError]:
        """Act in up to 1024 games with one call. Each move has its own update or error."""
        pairs = [(game._progress, action) for game, action in moves]
        return self._run(_playing.apply_batch(self._retry, pairs))

    def public_keys(self) -> list[PublicKey]:
        """The keys that verify this server's records and receipts."""
        return list(self._run(call(self._retry, "GetPublicKeys", pb.GetPublicKeysRequest())).keys)

    def save_public_keys(self, path: FileName) -> None:
        """Write the file for `tablewright audit --public-key`."""
        save(path, "public-keys", public_keys_file(self.public_keys()))

    def _run(self, plan: Plan[Result]) -> Result:
        result = None
        with closing(plan):
            try:
                while True:
                    result = self._take(plan.send(result))
            except StopIteration as end:
                return cast(Result, end.value)

    def _follow(self, plan: SeriesPlan[Item]) -> Generator[Item, None, None]:
        result = None
        with closing(plan):
            while True:
                try:
                    step = plan.send(result)
                except StopIteration:
                    return
                result = self._take(step) if isinstance(step, Step) else (yield step)

    def _take(self, step: Step) -> Any:
        try:
            if isinstance(step, Pause):
                return self._closed.wait(step.seconds)
            if isinstance(step, Attempt):
                method = getattr(self._stub, step.method)
                return method(step.request, timeout=step.timeout, metadata=self._target.metadata)
            return next(step.stream, None)
        except (grpc.RpcError, ValueError) as failure:
            if self._closed.is_set():
                raise closed() from None
            if isinstance(failure, ValueError):
                raise
            return from_status(failure)


class Game(Handle):
    """One caller's handle on one game. It carries the state, the token and the latest receipt.

    Get one from a `Client`. It never goes back to an earlier position.
    """

    def __init__(self, client: Client, progress: Progress) -> None:
        super().__init__(progress)
        self._client = client
        self._retry = client._retry

    def apply(
        self,
        action: AnyAction,
        *,
        seat: int | None = None,
        note: str = "",
        include: pb.Include | None = None,
    ) -> pb.Update:
        """Take an action: a typed one, or text such as "bid 3".

        It is for the token's seat. The host, and anyone in an open game, acts for the seat to move
        unless `seat` names another. The host may say why in a `note`.
        """
        request = _playing.apply_request(self._progress, action, seat, note, include)
        return self._client._run(_playing.apply(self._retry, self._progress, request))

    def relay(
        self, seat: int, action: AnyAction, *, include: pb.Include | None = None
    ) -> pb.Update:
        """Send a player's action with its seat's token, so that the record names the seat as sender.

        It is for the handle from `create_game`. The result is that seat's update, with its cards.
        The handle moves to the same position, with the host's view and no events.
        """
        return self._client._run(_hosting.relay(self._retry, self._progress, seat, action, include))

    def leave(self, seat: int | None = None, *, note: str = "") -> pb.Update:
        """Hand the token's seat to the bot. The host names the `seat`."""
        return self.apply(_tables.LEAVE, seat=seat, note=note)

    def come_back(self, seat: int | None = None, *, note: str = "") -> pb.Update:
        """Take the token's seat back from the bot. The host names the `seat`."""
        return self.apply(_tables.COME_BACK, seat=seat, note=note)

    def pause(self, *, note: str = "") -> pb.Update:
        """As the host, stop the moves and the clocks."""
        return self.apply(_tables.PAUSE, note=note)

    def resume(self, *, note: str = "") -> pb.Update:
        """As the host, end a pause."""
        return self.apply(_tables.RESUME, note=note)

    def give_time(self, seat: int, ms: int, *, note: str = "") -> pb.Update:
        """As the host, add milliseconds to a seat's reserve."""
        return self.apply(_tables.give_time(ms), seat=seat, note=note)

    def replace_token(self, seat: int | Literal["host"] | None) -> str:
        """As the host, get a new token for a seat, for spectators (None) or for yourself ("host").

        The old one gets nothing from here on. `tokens` has the new one in its place. This handle
        and its watches go on with a new host's token. After Unavailable, call it again.
        """
        return self._client._run(_hosting.replace_token(self._retry, self._progress, seat))

    def try_actions(self, actions: Iterable[AnyAction]) -> list[pb.Update | TablewrightError]:
        """What each of up to 1024 actions would lead to in an open game. None is taken."""
        return self._client._run(_playing.try_actions(self._retry, self._progress, actions))

    def legal_actions(
        self, *, seat: int | None = None, limit: int | None = None, page_size: int = 0
    ) -> list[pb.LegalAction]:
        """The actions that `apply` accepts, resigning and aborting aside. Empty out of turn.

        It reads page after page, up to `limit` actions. Ginny-O's plays come best first, and with
        jokers there can be very many.
        """
        plan = _playing.legal_actions(self._retry, self._progress, seat, limit, page_size)
        return self._client._run(plan)

    def check(self, action: AnyAction, *, seat: int | None = None) -> pb.LegalAction:
        """A move as `legal_actions` would list it, with its points. It is not made.

        A move that the rules forbid raises the error that `apply` would.
        """
        return self._client._run(_playing.check(self._retry, self._progress, action, seat))

    def suggest(self, level: str = "quick", *, seat: int | None = None) -> pb.LegalAction:
        """A bot's move from the seat's view, typed and as text. Its points are not filled in.

        The "quick" bot goes by rules of thumb, and the "strong" one searches.
        """
        return self._client._run(_playing.suggest(self._retry, self._progress, level, seat))

    def view_of(self, seat: int | None) -> View:
        """What a seat may see, if the token allows it. None gives the public view."""
        return self._client._run(_playing.view_of(self._retry, self._progress, seat))

    def catch_up(self, *, include: pb.Include | None = None) -> pb.Update:
        """Move to the latest position in the log, as after StaleState."""
        return self._client._run(_following.catch_up(self._retry, self._progress, include))

    def watch(
        self, from_position: int | None = None, *, include: pb.Include | None = None
    ) -> Generator[pb.Update, None, None]:
        """Each position until the game ends, by default starting with the handle's own.

        The handle moves along. A lost connection is resumed with no gap and no repeat, for as long
        as it takes.
        """
        plan = _following.watch(self._retry, self._progress, from_position, include)
        return self._client._follow(plan)

    def record(self) -> bytes:
        """The signed record of a refereed game that is over."""
        return self._client._run(_following.record(self._retry, self._progress))

    def record_text(self) -> str:
        """The record, as `save_record` writes it."""
        return self.record().decode()

    def save_record(self, path: FileName) -> None:
        """Write the file for `tablewright audit` and `tablewright replay`."""
        save(path, "record", self.record())

    def save_receipt(self, path: FileName) -> None:
        """Write the latest receipt and any that this handle has signed, for `audit --receipt`.

        Where players sign, the file also keeps the receipts that it has.
        """
        save(path, "receipt", self.receipt_text().encode(), adds=self.roster is not None)

    def save_sheet(self, path: FileName) -> None:
        """Write an open game's score sheet."""
        save(path, "sheet", self.sheet().encode())
