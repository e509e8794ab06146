"""One refereed game against the server's bots. The person holds one seat's token, and sees its view.

This program is also the host. As that, it pauses the game for a person who has gone, and aborts it for
one who quits.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from rich.text import Text

from tablewright.facade.commands import safe
from tablewright.facade.rules import QUICK, Refusal
from tablewright.facade.telling import table_news, wording
from tablewright.v1.game_pb2 import Action
from tablewright.v1.log_pb2 import SENDER_BOT
from tablewright.v1.referee_pb2 import LegalAction, Update
from tablewright.v1.table_pb2 import BOT_LEVEL_STRONG, ON_TIMEOUT_FORFEIT
from tablewright_client import Client, Game, IllegalAction, InvalidRequest, ServerFault, StaleState
from tablewright_client._tables import COME_BACK, LEAVE, PAUSE, RESUME, give_time
from tablewright_replay.errors import BadInput
from tablewright_replay.output.times import clock_face
from tablewright_replay.playing.abandoning import abandon
from tablewright_replay.playing.narrator import Narrator
from tablewright_replay.playing.prompt import Overtaken, ask, ask_until
from tablewright_replay.playing.prompt_help import Guide
from tablewright_replay.playing.prompter import prompter_for
from tablewright_replay.playing.update_feed import Feed
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene

_PACE_S: Final = 0.4
_PATIENCE_S: Final = 1
_LONGEST_STALL_S: Final = 20
"""Long enough for the server to give up on a bot that loops, and to move in its place."""
_LONGEST_SEARCH_S: Final = 60
"""The longest stall of a strong bot, whose search may have to queue on a busy server."""
_LAST_MOMENT_MS: Final = 1000
"""Long enough for a pause to reach the server before the time-out does."""
_QUIT: Final = ("quit", "exit", "abort")


class TerminalGame:
    def __init__(self, client: Client, host: Game, seat: int, renderer: Renderer, pen: Pen) -> None:
        self._host = host
        self._seat = seat
        self._pen = pen
        self._renderer = renderer
        self._clock = host.setup.clock if host.setup.HasField("clock") else None
        self._narrator = Narrator(seat, renderer, pen)
        self._own = client.join_game(host.id, host.tokens.seats[seat])
        self._prompter = prompter_for(renderer, lambda most: self._own.legal_actions(limit=most))
        self._guide = Guide(seat, renderer, self._prompter, pen)
        # The watch has its own handle, so a move goes with the state that the person saw.
        self._feed = Feed(client.join_game(host.id, host.tokens.seats[seat]))
        self._update = Update()
        """The latest that has been told."""
        self._is_paced = sys.stdout.isatty()
        self._is_line_suspect = False
        """Whether the next line may have been meant for a turn that has timed out."""

    @property
    def _scene(self) -> Scene:
        assert self._narrator.scene is not None
        return self._narrator.scene

    def play(self) -> None:
        """Until the game ends. One that is left is aborted, so that it can be audited in full."""
        pen = self._pen
        self._introduce()
        try:
            while not self._update.HasField("outcome"):
                self._tell_next()
                if self._is_asked():
                    with suppress(StaleState):  # The operator has aborted the game.
                        self._take_turn()
        except (EOFError, KeyboardInterrupt):
            pen.put(Text())
            abandon(self._host)
            self._tell_the_rest()
        except OSError:  # The terminal or the pipe has gone.
            abandon(self._host)
            raise
        except ServerFault as fault:
            if fault.reason == "PLUGIN_FAULT":
                abandon(self._host, "The game's plug-in failed.")
            raise
        pen.put(Text(), pen.result(self._scene))

    def _introduce(self) -> None:
        pen, clock = self._pen, self._clock
        line_up = wording.line_up(len(self._own.scores), pen.players)
        pen.put(pen.write(f"{line_up}. You are {wording.player(self._seat)}."))
        if clock is not None:
            forfeits = clock.on_timeout == ON_TIMEOUT_FORFEIT
            rules = table_news.clock_rules(
                clock.move_ms, clock.bank_ms, clock.increment_ms, forfeits
            )
            pen.put(Text(f"You have {rules}."))
        pen.put(Text("Type `help` for what you can say.", "dim"))

    def _tell_next(self) -> None:
        stalled_s = 0
        while (update := self._feed.take(_PATIENCE_S)) is None:
            stalled_s += _PATIENCE_S
            self._look_into_stall(stalled_s)
        # The person's clock starts as soon as the bots have moved, so it would pay for the pace.
        is_free = self._clock is None or self._seat in [
            *update.bot_seats,
            *update.view.plugin.withdrawn,
        ]
        if self._is_paced and is_free and update.sender == SENDER_BOT:
            time.sleep(_PACE_S)
        self._tell(update)

    def _tell(self, update: Update) -> None:
        self._update = update
        self._narrator.tell(update)
        self._is_line_suspect |= self._scene.sender == "clock"

    def _tell_the_rest(self) -> None:
        """With a watch of its own, since Ctrl-C may have cut off an update of the feed's."""
        told = self._narrator.scene
        for update in self._own.watch(0 if told is None else told.position + 1):
            self._tell(update)

    def _look_into_stall(self, stalled_s: int) -> None:
        """A watch waits for ever, and rules that fail tell only the server. A call gets the error."""
        self._host.catch_up()
        if self._host.position != self._update.position or self._host.turn in (None, self._seat):
            return
        self._host.legal_actions(limit=1)
        searches = any(bot.level == BOT_LEVEL_STRONG for bot in self._host.setup.bots)
        if stalled_s >= (_LONGEST_SEARCH_S if searches else _LONGEST_STALL_S):
            abandon(self._host, "The server's bot did not move.")
            raise BadInput(
                f"The server's bot has not moved for {stalled_s} s, so the game is aborted. "
                "If the game is a plug-in, its rules may have failed."
            )

    def _is_asked(self) -> bool:
        """Whether the game waits for the person, and nothing is left to tell."""
        update = self._update
        is_own_turn = self._scene.turn == self._seat and self._seat not in update.bot_seats
        if self._scene.turn is None or not (is_own_turn or update.paused):
            return False
        return self._own.catch_up().position == update.position

    def _take_turn(self) -> None:
        """Until the game has a new position."""
        if self._update.paused:
            self._wait_for_return()
            return
        self._guide.show_table(self._scene)
        while self._own.position == self._update.position:
            try:
                typed = self._ask()
                with self._telling_refusals():
                    if typed and self._obey(typed):
                        return
            except Overtaken:
                self._pen.put(Text())
                if not self._feed.has_more():
                    self._hold_the_seat()
                self._is_line_suspect = True  # Part of a line may have been dropped.
                return
            except StaleState:
                if self._clock is not None:
                    self._pen.put(Text("That came too late, and was not played.", "red"))
                raise

    @contextmanager
    def _telling_refusals(self) -> Iterator[None]:
        try:
            yield
        except (IllegalAction, InvalidRequest, Refusal) as refusal:
            self._pen.put(Text(safe(refusal.message), "red"))

    def _ask(self) -> str:
        if self._clock is None:
            self._guide.show_question(self._scene)
            return ask("Your move: ")
        if self._is_line_suspect:
            typed = self._ask_in_time("Press Enter to play on")
            self._is_line_suspect = False
            commands = {*_QUIT, "pause", "leave"}.difference(
                self._renderer.ruleset.notation.action_verbs
            )
            if typed.lower() in commands:
                return typed
            if typed and typed.lower() != "return":
                self._pen.put(Text(f"Not played, as it may be for your last turn: {safe(typed)}"))
        self._guide.show_question(self._scene)
        return self._ask_in_time("Your move")

    def _ask_in_time(self, question: str) -> str:
        width = len(clock_face(self._left_ms()))
        margin_ms = min(_LAST_MOMENT_MS, self._turn_ms() // 2) if self._narrator.time_outs else 0
        return ask_until(
            lambda: self._feed.has_more() or self._left_ms() < margin_ms,
            lambda: f"{question} ({clock_face(self._left_ms()):>{width}}): ",
        )

    def _turn_ms(self) -> int:
        """What was left at the latest update."""
        return self._update.deadline_ms - self._update.time_ms

    def _left_ms(self) -> int:
        return max(self._turn_ms() - self._feed.age_ms(), 0)

    def _hold_the_seat(self) -> None:
        """A second time-out would hand the seat over, and the bots would finish the game at once."""
        if self._act_as_host(PAUSE):
            self._pen.put(Text("Your time was about to run out again, so the game waits for you."))
            clocks = self._host.update.clocks[self._seat]
            spent_ms = self._turn_ms() - clocks.free_ms - clocks.bank_ms
            if spent_ms > 0:
                self._act_as_host(give_time(spent_ms), self._seat)

    def _act_as_host(self, action: Action, seat: int | None = None) -> bool:
        """False if the game has ended."""
        try:
            self._host.apply(action, seat=seat)
        except (IllegalAction, StaleState):
            return False
        return True

    def _wait_for_return(self) -> None:
        self._pen.put(Text("Paused. Type `return` to play on, or `leave` to let the bot finish."))
        while (typed := ask("Paused: ").lower()) not in ("return", "resume", "leave"):
            if typed in _QUIT:
                raise EOFError
            with self._telling_refusals():
                if not self._guide.answer(self._command(typed), self._scene):
                    self._pen.put(Text("Nothing is played until you type `return`."))
        self._is_line_suspect = False
        with suppress(IllegalAction):  # The seat is already as they want it.
            self._own.apply(LEAVE if typed == "leave" else COME_BACK)
        self._act_as_host(RESUME)

    def _obey(self, typed: str) -> bool:
        """Return whether it has paused the game."""
        match self._command(typed):
            case words if self._guide.answer(words, self._scene):
                pass
            case ["hint", *level]:
                if move := self._suggestion(level):
                    bot = " ".join([*level, "bot"])
                    self._pen.put(Text(f"The {bot} would say: {safe(move.text)}"))
            case ["auto", *level]:
                if move := self._suggestion(level):
                    self._own.apply(move)
            case ["pause"]:
                self._host.apply(PAUSE)
                return True
            case ["leave"]:
                self._own.apply(LEAVE)
            case ["return" | "resume"]:
                self._pen.put(Text("The seat is yours, and the game is not paused."))
            case [word] if word in _QUIT:
                raise EOFError
            case _:
                self._own.apply(self._prompter.read(typed, self._scene))
        return False

    def _suggestion(self, level: list[str]) -> LegalAction | None:
        """None if a plug-in's bot has failed, which is no reason to end the game."""
        try:
            return self._own.suggest(" ".join(level) or QUICK)
        except ServerFault as fault:
            if fault.reason != "PLUGIN_FAULT":
                raise
            self._pen.put(Text(f"{safe(fault.message)} Choose a move yourself.", "red"))
            return None

    def _command(self, typed: str) -> list[str]:
        """Its words, or none if it is a move, as a plug-in's `exit` or `more` may be."""
        words = typed.lower().replace(",", " ").split()
        if len(words) == 1 and words != ["more"]:
            return [] if words[0] in self._renderer.ruleset.notation.action_verbs else words
        return [] if words and self._prompter.is_move(typed) else words
