"""A recorded game, ready to be shown to any viewer."""

from bisect import bisect_left
from collections.abc import Iterator

from tablewright.facade import rules
from tablewright.facade.audit import Position, Verdict
from tablewright.facade.telling import StoryLine
from tablewright.v1 import game_pb2
from tablewright_replay.errors import BadInput
from tablewright_replay.output.times import moment_of
from tablewright_replay.renderers.lookup import renderer_for
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.viewing import clocks_and_seats


class Recording:
    """It has at least one position."""

    def __init__(
        self, positions: list[Position], verdict: Verdict, is_public: bool = False
    ) -> None:
        """If it `is_public`, its only viewer is a spectator."""
        game = positions[0].game
        self.positions = positions
        self.verdict = verdict
        self.ruleset = game.ruleset
        self.names = game.names()
        self.renderer = renderer_for(game.ruleset, self.names)
        self.sides = len(game.table.scores)
        insiders = (
            [] if is_public else [rules.ALL_SEEING, *map(rules.Viewer, range(len(self.names)))]
        )
        self.viewers = [*insiders, rules.SPECTATOR]
        self.start = _start_of(positions)
        """The position of the first scene. Before it, players only sit down, and may cut."""
        self.last_move = positions[-1].game.position
        self.has_table = clocks_and_seats.has_table(positions)
        self.stand_ins = {
            position.game.position: "host" if sender == "host" else "bot"
            for position in positions
            if (sender := clocks_and_seats.sender_of(position)) in ("host", "bot", "clock")
            and position.seat is not None
            and position.is_move
        }
        self.partial_deals = list(self._partial_deals())
        """By position, as much of the deal in play as a sheet gives. None if it gives it all."""

    def position_of(self, move: int) -> int:
        """The one that this move led to."""
        return bisect_left(self.positions, move, self.start, key=lambda each: each.game.position)

    def viewer_called(self, text: str) -> rules.Viewer:
        """A seat, by name or, if no player has that name, by number."""
        numbers = range(len(self.names))
        seats = rules.Roster(self.names).seats_called(text) or [
            seat for seat in numbers if str(seat) == text
        ]
        if len(seats) != 1:
            known = ", ".join(f"{seat} {rules.quote(self.names[seat])}" for seat in numbers)
            how_many = "more than one" if seats else "no"
            raise BadInput(f"There is {how_many} seat {rules.quote(text)}. The seats are {known}.")
        return next(viewer for viewer in self.viewers if viewer.seat == seats[0])

    def title_of(self, viewer: rules.Viewer) -> str:
        if viewer.sees_all:
            return "All hands"
        return "A spectator's view" if viewer.seat is None else f"{self.names[viewer.seat]}'s view"

    def facts(self) -> list[tuple[str, str]]:
        """What was fixed at the start, apart from the players. The labels are users' text."""
        facts = [("game", self.verdict.game_id)] if self.verdict.game_id else []
        changed = rules.changed_rules(self.positions[0].game)
        facts += [(f"rule {name}", value) for name, value in changed.items()]
        facts += clocks_and_seats.setup_facts(self.positions[0])
        return facts + [
            (f"label {name}", text) for name, text in sorted(self.verdict.labels.items())
        ]

    def moves(
        self, viewer: rules.Viewer, only: int | None = None
    ) -> Iterator[tuple[Scene, list[Scene]]]:
        """Each position's scene, and its parts: more than one where a move clears the table.

        With `only`, just the positions of that move, and of the table actions that follow it.
        """
        start, end = self.start, len(self.positions)
        if only is not None:
            start, end = self.position_of(only), self.position_of(only + 1)
        before = self.scene(self.positions[start - 1], viewer) if start > self.start else None
        for position in self.positions[start:end]:
            scene = self.scene(position, viewer, before)
            yield scene, self.renderer.teller.split(scene) if scene.is_dealt else [scene]
            before = scene

    def prologue(self, viewer: rules.Viewer) -> list[Scene]:
        """The positions before `start`, which have news and no table."""
        return [self.scene(position, viewer) for position in self.positions[: self.start]]

    def story(self, scene: Scene) -> list[StoryLine]:
        if scene.is_dealt:
            return self.renderer.teller.story(scene)
        return list(map(StoryLine, scene.news))

    def scenes(self, viewer: rules.Viewer, only: int | None = None) -> Iterator[Scene]:
        return (part for _, parts in self.moves(viewer, only) for part in parts)

    def scene(self, position: Position, viewer: rules.Viewer, before: Scene | None = None) -> Scene:
        """It can be told only if it is given the same viewer's scene `before`."""
        game = position.game
        # A seat reads a note only in the record, once the game and any round are over.
        has_note = viewer.sees_all or self.verdict.is_public()
        is_shown_down = game.outcome is not None and self.verdict.is_public()
        viewer = rules.Viewer(viewer.seat, viewer.sees_all or is_shown_down)
        scene = Scene(
            position=position.number,
            move=game.position,
            view=game_pb2.View.FromString(rules.write_view(game, viewer)),
            events=[self._message(event, viewer) for event in position.events],
            scores=game.table.scores,
            turn=game.turn(),
            view_before=None if before is None else before.view,
            scores_before=None if before is None else before.scores,
            sender=clocks_and_seats.sender_of(position),
            senders_note=position.note if has_note else "",
            time=moment_of(position.time_ms),
            stand_ins=self.stand_ins,
            is_move=position.is_move or self._is_first_deal(position),
            news=clocks_and_seats.news(position),
            seats=clocks_and_seats.seats_at(position) if self.has_table else None,
        )
        deal = self.partial_deals[position.number]
        return scene if deal is None else self.renderer.conceal(scene, self._message(deal, viewer))

    def _is_first_deal(self, position: Position) -> bool:
        """It counts as move 0, even where it comes with the last cut or sitting."""
        return position.number == self.start and not position.game.awaits_players

    def _partial_deals(self) -> Iterator[rules.Event | None]:
        partial = None
        for position in self.positions:
            if (start := self.ruleset.notation.start_of_deal(position.events)) is not None:
                known = self.ruleset.notation.as_known(position.events[start])
                partial = None if known == position.events[start] else known
            yield partial

    def _message(self, event: rules.Event, viewer: rules.Viewer) -> game_pb2.Event:
        return game_pb2.Event.FromString(
            rules.write_event(self.ruleset, self.ruleset.notation.as_known(event), viewer)
        )


def _start_of(positions: list[Position]) -> int:
    """The first deal or, if there was none, the last position before any abort."""
    dealt = (each.number for each in positions if not each.game.awaits_players)
    return next(dealt, positions[-1].number - positions[-1].game.position)
