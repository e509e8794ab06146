"""A recorded game, ready to be shown to any viewer."""

from collections.abc import Iterator

from tablewright.engine.players import Roster
from tablewright.engine.setups import changed_rules
from tablewright.engine.views import write_events, write_view
from tablewright.games.refusal import quote
from tablewright.games.table import ALL_SEEING, SPECTATOR, Viewer
from tablewright.v1.game_pb2 import Event, View
from tablewright_replay.audit.verdict import Verdict
from tablewright_replay.errors import BadInput
from tablewright_replay.output.times import moment_of
from tablewright_replay.renderers.listing import RENDERERS
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.sources.source import Position


class Recording:
    """It has at least one position."""

    def __init__(self, positions: list[Position], verdict: Verdict) -> None:
        game = positions[0].game
        self.positions = positions
        self.verdict = verdict
        self.ruleset = game.ruleset
        self.renderer = RENDERERS[game.ruleset.name]
        self.names = game.names()
        self.sides = len(game.table.scores)
        self.viewers = [ALL_SEEING, *map(Viewer, range(len(self.names))), SPECTATOR]
        self.last_move = len(positions) - 1
        self.host_moves = frozenset(
            move
            for move, position in enumerate(positions)
            if position.sender == "host" and position.seat is not None
        )
        self.guessed: list[frozenset[int]] = []
        """By position, the cards in play that a sheet never showed."""
        guessed: frozenset[int] = frozenset()
        for position in positions:
            guessed = self.renderer.guessed(position.events, guessed)
            self.guessed.append(guessed)

    def viewer_called(self, text: str) -> Viewer:
        """A seat, by name or, if no player has that name, by number."""
        numbers = range(len(self.names))
        seats = Roster(self.names).seats_called(text) or [
            seat for seat in numbers if str(seat) == text
        ]
        if len(seats) != 1:
            known = ", ".join(f"{seat} {quote(self.names[seat])}" for seat in numbers)
            how_many = "more than one" if seats else "no"
            raise BadInput(f"There is {how_many} seat {quote(text)}. The seats are {known}.")
        return next(viewer for viewer in self.viewers if viewer.seat == seats[0])

    def title_of(self, viewer: Viewer) -> str:
        if viewer.sees_all:
            return "All hands"
        return "A spectator's view" if viewer.seat is None else f"{self.names[viewer.seat]}'s view"

    def facts(self) -> list[tuple[str, str]]:
        """What was fixed at the start, apart from the players. The labels are users' text."""
        facts = [("game", self.verdict.game_id)] if self.verdict.game_id else []
        rules = changed_rules(self.positions[0].game)
        facts += [(f"rule {name}", value) for name, value in rules.items()]
        return facts + [
            (f"label {name}", text) for name, text in sorted(self.verdict.labels.items())
        ]

    def moves(self, viewer: Viewer) -> Iterator[Scene]:
        """A scene for each position."""
        return (self._scene(position, viewer) for position in self.positions)

    def scenes(self, viewer: Viewer) -> Iterator[Scene]:
        """The same, and between them the tables that a move clears."""
        before = None
        for scene in self.moves(viewer):
            yield from self.renderer.split(before, scene)
            before = scene

    def _scene(self, position: Position, viewer: Viewer) -> Scene:
        game = position.game
        sender = None if position.sender == "seat" else position.sender
        # A seat reads a note only in the record, once the game is over.
        has_note = sender and position.note and (viewer.sees_all or self.verdict.finished)
        viewer = Viewer(viewer.seat, viewer.sees_all or game.outcome is not None)
        scene = Scene(
            game.position,
            View.FromString(write_view(game, viewer)),
            [
                Event.FromString(each)
                for each in write_events(game.ruleset, position.events, viewer)
            ],
            game.table.scores,
            game.turn(),
            sender=sender,
            note=f"The {sender}'s note: {position.note}" if has_note else None,
            time=moment_of(position.time_ms),
            host_moves=self.host_moves,
        )
        guessed = self.guessed[game.position]
        return self.renderer.conceal(scene, guessed) if guessed else scene
