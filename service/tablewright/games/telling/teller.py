"""The one telling of a game, which the API, the terminal and both pages show."""

from abc import ABC, abstractmethod
from typing import Any

from tablewright.games.refusal import Refusal
from tablewright.games.ruleset import Ruleset
from tablewright.games.telling import wording
from tablewright.games.telling.scene import AnyScene, Scene
from tablewright.games.telling.wording import StoryLine
from tablewright.v1.game_pb2 import ENDING_ABORTED, ENDING_TIMED_OUT, Outcome


class Teller(ABC):
    """It tells the games of one ruleset between players of these names."""

    def __init__(self, ruleset: Ruleset[Any], names: list[str]) -> None:
        self.ruleset = ruleset
        self.names = names
        self.players = len(names)
        self.faults: dict[str, Refusal] = {}
        """For each job, the first time that a plug-in failed at it. Its data was shown instead."""

    def story(self, scene: Scene) -> list[StoryLine]:
        """What led to a scene, with the reasons for its points."""
        told, news = self.tell(scene), list(map(StoryLine, scene.news))
        # News follows a move, but a sitting or a cut leads to the first deal.
        lines = [*told, *news] if scene.move else [*news, *told]
        if (outcome := scene.outcome) is not None:
            winners = wording.winners(outcome, scene.view, len(scene.scores), self.players)
            lines.append(StoryLine(f"{self.any_ending(outcome, scene.sender)} {winners}"))
        return lines

    def any_ending(self, outcome: Outcome, sender: str | None) -> str:
        """The sentence for how the game ended, without its winners."""
        if outcome.HasField("resigned_seat"):
            is_on_time = outcome.ending == ENDING_TIMED_OUT
            return wording.giving_up(outcome.resigned_seat, "clock" if is_on_time else sender)
        if outcome.ending == ENDING_ABORTED:
            return "The game is aborted." if sender is None else f"The {sender} aborts the game."
        return self.ending(outcome)

    @abstractmethod
    def ending(self, outcome: Outcome) -> str:
        """The sentence for an ending by the game's own rules."""

    @abstractmethod
    def tell(self, scene: Scene) -> list[StoryLine]:
        """The story of the game's own events. The move comes first, told by `wording.mover`."""

    @abstractmethod
    def picture(self, scene: Scene) -> dict[str, Any]:
        """The table, for the game's module in `tablewright_web/drawing`.

        Many small items are best, since the replay page stores an item only where it changes.
        """

    def split(self, scene: AnyScene) -> list[AnyScene]:
        """The scenes of one move: more than one if it clears the table."""
        return [scene]
