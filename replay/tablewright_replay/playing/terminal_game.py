"""One refereed game. The person and each bot hold their own seat's token, and see only its view."""

from contextlib import suppress
from typing import Final

from rich.text import Text

from tablewright.wording import counted
from tablewright_client import (
    Client,
    Game,
    IllegalAction,
    InvalidRequest,
    ServerFault,
    StaleState,
    abort,
)
from tablewright_replay.output.terminal import safe
from tablewright_replay.playing.prompt import ask
from tablewright_replay.renderers import wording
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene

_MOVES_LISTED: Final = 15
_MOVES_SEARCHED: Final = 1000
_COMMANDS: Final = (
    ("moves", "list your legal moves"),
    ("hint", "see what the bot would do"),
    ("auto", "let the bot make this move"),
    ("table", "see the table again"),
    ("resign", "give up, for your whole side"),
    ("quit", "end the game with no winner; also Ctrl-D and Ctrl-C"),
)


class TerminalGame:
    def __init__(self, client: Client, host: Game, seat: int, renderer: Renderer, pen: Pen) -> None:
        self._host = host
        self._seat = seat
        self._pen = pen
        self._renderer = renderer
        self._seats = [client.join_game(host.id, token) for token in host.tokens.seats]
        self._own = self._seats[seat]
        self._scene: Scene | None = None

    def play(self) -> None:
        """Until the game ends. One that is left is aborted, so that it can be audited in full."""
        pen = self._pen
        line_up = wording.line_up(len(self._own.scores), pen.players)
        pen.put(pen.write(f"{line_up}. You are {wording.player(self._seat)}."))
        pen.put(Text("Type `help` for what you can say.", "dim"))
        try:
            while (turn := self._tell().turn) is not None:
                with suppress(StaleState):  # The operator has aborted the game.
                    if turn == self._seat:
                        self._take_turn()
                    else:
                        self._move_bot(self._seats[turn])
        except (EOFError, KeyboardInterrupt):
            pen.put(Text())
            self._abort()
        except OSError:  # The terminal or the pipe has gone.
            self._abort()
            raise
        except ServerFault as fault:
            if fault.reason == "PLUGIN_FAULT":
                self._abort("The game's plug-in failed.")
            raise
        pen.put(Text(), pen.result(self._tell()))

    def _tell(self) -> Scene:
        """Catch up, and print what has happened."""
        own, pen, before = self._own, self._pen, self._scene
        own.catch_up()
        scene = self._scene = Scene(
            own.position,
            own.view,
            list(own.events),
            own.scores,
            own.turn,
            None if before is None else before.scores,
        )
        if before is not None and before.position == scene.position:
            return scene
        for number, part in enumerate(self._renderer.split(before, scene)):
            if (chapter := self._renderer.chapter(part)) is not None:
                pen.put(Text(), pen.heading(chapter))
            if story := self._renderer.story(part):
                pen.put(*pen.story(story, 0 if number else part.position))
            if part.turn is None and (part.outcome or self._renderer.is_landmark(part)):
                pen.put(Text(), *self._renderer.draw(part, pen))
        return scene

    def _move_bot(self, bot: Game) -> None:
        bot.catch_up()
        if bot.outcome is None:
            bot.apply(bot.suggest())

    def _take_turn(self) -> None:
        position = self._own.position
        self._show_table()
        while self._own.position == position:
            try:
                self._obey(ask())
            except (IllegalAction, InvalidRequest) as refusal:
                self._pen.put(Text(safe(refusal.message), "red"))

    def _obey(self, typed: str) -> None:
        match typed.lower():
            case verb if verb in self._renderer.ruleset.action_verbs:
                self._own.apply(typed)  # A plug-in's `exit` or `table` is a move.
            case "":
                pass
            case "help" | "?":
                self._show_help()
            case "table":
                self._show_table()
            case "moves" | "legal":
                self._show_moves()
            case "hint":
                self._pen.put(Text(f"The bot would say: {safe(self._own.suggest().text)}"))
            case "auto":
                self._own.apply(self._own.suggest())
            case "quit" | "exit" | "abort":
                raise EOFError
            case _:
                self._own.apply(self._renderer.complete(typed, self._legal_moves))

    def _legal_moves(self) -> list[str]:
        return [move.text for move in self._own.legal_actions(limit=_MOVES_SEARCHED)]

    def _show_table(self) -> None:
        assert self._scene is not None
        self._pen.put(Text(), *self._renderer.draw(self._scene, self._pen), Text())

    def _show_moves(self) -> None:
        moves = self._own.legal_actions(limit=_MOVES_LISTED + 1)
        for move in moves[:_MOVES_LISTED]:
            points = f"  ({counted(move.points, 'point')})" if move.points else ""
            self._pen.put(Text.assemble(f"  {safe(move.text)}", (points, "dim")))
        if moves[_MOVES_LISTED:]:
            self._pen.put(Text("  and more", "dim"))

    def _show_help(self) -> None:
        assert self._scene is not None
        verbs = self._renderer.ruleset.action_verbs
        commands = [(typed, meaning) for typed, meaning in _COMMANDS if typed not in verbs]
        entries = [*self._renderer.notation(self._scene), *commands]
        width = max(len(typed) for typed, _ in entries)
        for typed, meaning in entries:
            margin = Text.assemble((f"  {typed:<{width}}  ", "bold"))
            self._pen.put(*self._pen.hanging(margin, Text(meaning)))

    def _abort(self, note: str = "The player left.") -> None:
        """A move that was cut off by Ctrl-C may still land, so the abort can be stale."""
        while not self._host.catch_up().HasField("outcome"):
            with suppress(StaleState):
                self._host.apply(abort(), note=note)
