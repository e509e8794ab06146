"""All that `replay` and `play` need in order to show a game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from rich.text import Text

from tablewright.games.table import Event
from tablewright_replay.renderers import wording
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.renderers.wording import StoryLine


class Renderer(ABC):
    """One game's renderer. Its folder also holds `table.js` and `table.css`, for the page."""

    name: str
    """The name of the game's ruleset."""
    notation: tuple[tuple[str, str], ...]
    """An example of each action, and what it does."""

    def story(self, scene: Scene, players: int) -> list[StoryLine]:
        """What led to a scene, with the reasons for its points."""
        lines = self.tell(scene)
        if (outcome := scene.outcome) is not None:
            winners = wording.winners(outcome, len(scene.scores), players)
            lines.append(StoryLine(f"{wording.ending(outcome, scene.sender)} {winners}"))
        return lines

    @abstractmethod
    def tell(self, scene: Scene) -> list[StoryLine]:
        """The story of the game's own events. The move comes first, told by `wording.mover`."""

    @abstractmethod
    def draw(self, scene: Scene, pen: Pen) -> list[Text]:
        """The table, for a terminal."""

    @abstractmethod
    def picture(self, scene: Scene) -> dict[str, Any]:
        """The table, for `table.js`. The page stores an item only where it changes."""

    @abstractmethod
    def is_landmark(self, scene: Scene) -> bool:
        """Whether a game that is printed whole shows the table here."""

    def chapter(self, scene: Scene) -> str | None:
        """The title of the part of the game that starts here, if one does."""
        return None

    def chapter_end(self, scene: Scene) -> str | None:
        """A word or two on how that part of the game ends, if it ends here and not as usual."""
        return None

    def split(self, before: Scene | None, scene: Scene) -> list[Scene]:
        """The scenes of one move: more than one if it clears the table."""
        return [scene]

    def guessed(self, events: Sequence[Event], so_far: frozenset[int]) -> frozenset[int]:
        """The cards in play after these events that a score sheet never showed."""
        return so_far

    def conceal(self, scene: Scene, guessed: frozenset[int]) -> Scene:
        """The scene without those cards, so that they are drawn face down."""
        return scene

    def complete(self, typed: str) -> str:
        """The action that a player means by a short form."""
        return typed
