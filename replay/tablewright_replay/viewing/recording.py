"""A recorded game, ready to be shown to any viewer."""

from collections.abc import Iterator

from tablewright.engine.players import Roster
from tablewright.engine.setups import changed_rules
from tablewright.engine.views import write_event, write_view
from tablewright.games import table
from tablewright.games.refusal import quote
from tablewright.games.table import ALL_SEEING, SPECTATOR, Viewer
from tablewright.v1.game_pb2 import Event, View
from tablewright_replay.audit.verdict import Verdict
from tablewright_replay.errors import BadInput
from tablewright_replay.output.times import moment_of
from tablewright_replay.renderers.lookup import renderer_for
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.sources.source import Position


class Recording:
    """It has at least one position."""

    def __init__(self, positions: list[Position], verdict: Verdict) -> None:
        game = positions[0].game
        self.positions = positions
        self.verdict = verdict
        self.ruleset = game.ruleset
        self.names = game.names()
        self.renderer = renderer_for(game.ruleset, self.names)
        self.sides = len(game.table.scores)
        self.viewers = [ALL_SEEING, *map(Viewer, range(len(self.names))), SPECTATOR]
        self.last_move = len(positions) - 1
        self.host_moves = frozenset(
            move
            for move, position in enumerate(positions)
            if position.sender == "host" and position.seat is not None
        )
        self.partial_deals = list(self._partial_deals())
        """By position, as much of the deal in play as a sheet gives. None if it gives it all."""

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

    def _partial_deals(self) -> Iterator[table.Event | None]:
        partial = None
        for position in self.positions:
            if (start := self.ruleset.start_of_deal(position.events)) is not None:
                known = self.ruleset.as_known(position.events[start])
                partial = None if known == position.events[start] else known
            yield partial

    def _message(self, event: table.Event, viewer: Viewer) -> Event:
        return Event.FromString(write_event(self.ruleset, self.ruleset.as_known(event), viewer))

    def _scene(self, position: Position, viewer: Viewer) -> Scene:
        game = position.game
        sender = None if position.sender == "seat" else position.sender
        # A seat reads a note only in the record, once the game is over.
        has_note = sender and position.note and (viewer.sees_all or self.verdict.finished)
        viewer = Viewer(viewer.seat, viewer.sees_all or game.outcome is not None)
        scene = Scene(
            game.position,
            View.FromString(write_view(game, viewer)),
            [self._message(event, viewer) for event in position.events],
            game.table.scores,
            game.turn(),
            self.positions[game.position - 1].game.table.scores if game.position else None,
            sender=sender,
            note=f"The {sender}'s note: {position.note}" if has_note else None,
            time=moment_of(position.time_ms),
            host_moves=self.host_moves,
        )
        deal = self.partial_deals[game.position]
        return scene if deal is None else self.renderer.conceal(scene, self._message(deal, viewer))
