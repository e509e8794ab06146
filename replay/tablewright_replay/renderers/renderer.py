"""All that `replay` and `play` need in order to show a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from rich.text import Text

from tablewright.facade.rules import Ruleset
from tablewright.v1.game_pb2 import ENDING_ABORTED, ENDING_TIMED_OUT, Event, Outcome
from tablewright_replay.renderers import wording
from tablewright_replay.renderers.critic import Critic
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.renderers.wording import StoryLine


class Renderer(ABC):
    """It shows one game. The page draws it with the game's module in `tablewright_web/drawing`.

    All that it learns of the play is in messages that were written for one viewer. So it cannot leak.
    """

    critic: Critic | None = None
    """Without one, the game cannot be reviewed."""
    page_scripts: tuple[str, ...] = ()
    """The scripts in `page/` that only this game's page needs."""

    def __init__(self, ruleset: Ruleset[Any], names: list[str]) -> None:
        self.ruleset = ruleset
        self.players = len(names)
        self.faults: dict[str, str] = {}
        """A sentence for the user on each kind of thing that it had to do without."""

    def story(self, scene: Scene) -> list[StoryLine]:
        """What led to a scene, with the reasons for its points."""
        lines = [*self.tell(scene), *map(StoryLine, scene.news)]
        if (outcome := scene.outcome) is not None:
            winners = wording.winners(outcome, len(scene.scores), self.players)
            lines.append(StoryLine(f"{self.any_ending(outcome, scene.sender)} {winners}"))
        return lines

    def any_ending(self, outcome: Outcome, sender: str | None) -> str:
        """The sentence for how the game ended, without its winners."""
        if outcome.HasField("resigned_seat"):
            # A sheet writes a loss on time as a resignation that the clock has sent.
            if outcome.ending == ENDING_TIMED_OUT or sender == "clock":
                return f"Time is up, and {wording.player(outcome.resigned_seat)} loses on time."
            return f"{wording.mover(outcome.resigned_seat, sender)} resigns."
        if outcome.ending == ENDING_ABORTED:
            return "The game is aborted." if sender is None else f"The {sender} aborts the game."
        return self.ending(outcome)

    @abstractmethod
    def ending(self, outcome: Outcome) -> str:
        """The sentence for an ending by the game's own rules."""

    @abstractmethod
    def notation(self, scene: Scene) -> list[tuple[str, str]]:
        """An example of each action at this table, and what it does."""

    @abstractmethod
    def tell(self, scene: Scene) -> list[StoryLine]:
        """The story of the game's own events. The move comes first, told by `wording.mover`."""

    @abstractmethod
    def draw(self, scene: Scene, pen: Pen) -> list[Text]:
        """The table, for a terminal."""

    @abstractmethod
    def picture(self, scene: Scene) -> dict[str, Any]:
        """The table, for the page's `drawTable`. The page stores an item only where it changes."""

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

    def conceal(self, scene: Scene, deal: Event) -> Scene:
        """A sheet has given only part of this deal. Take the rest out, to be drawn face down."""
        return scene

    def complete(self, typed: str, legal: Callable[[], list[str]]) -> str:
        """The action that a player means by a short form. `legal` lists what that player may do."""
        return typed

    def as_json(self, message: Message, **options: Any) -> dict[str, Any]:
        """An event or a view in protobuf's JSON form, the same at every run."""
        return MessageToDict(message, **options)
