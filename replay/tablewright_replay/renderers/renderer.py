"""All that `replay` and `play` need in order to show a game, beyond what its teller gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from rich.text import Text

from tablewright.facade.telling import Teller
from tablewright.v1.game_pb2 import Event
from tablewright_replay.renderers.critic import Critic
from tablewright_replay.renderers.duplicate import Duplicate
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.scene import Scene


class Renderer(ABC):
    """Like a teller, it learns of the play only from messages that were written for one viewer."""

    critic: Critic | None = None
    """A plug-in with no `sample` has none, and cannot be reviewed."""
    duplicate: Duplicate | None = None
    """Without one, tables that share their deals are compared only by who won."""
    page_scripts: tuple[str, ...] = ()
    """The scripts in `page/` that only this game's page needs."""

    def __init__(self, teller: Teller) -> None:
        self.teller = teller
        self.ruleset = teller.ruleset

    def faults(self) -> list[str]:
        """A sentence for the user on each kind of thing that it had to do without."""
        return [
            f"{each.message} Its data is shown instead." for each in self.teller.faults.values()
        ]

    @abstractmethod
    def notation(self, scene: Scene) -> list[tuple[str, str]]:
        """An example of each action at this table, and what it does."""

    @abstractmethod
    def draw(self, scene: Scene, pen: Pen) -> list[Text]:
        """The table, for a terminal."""

    @abstractmethod
    def is_landmark(self, scene: Scene) -> bool:
        """Whether a game that is printed whole shows the table here."""

    def chapter(self, scene: Scene) -> str | None:
        """The title of the part of the game that starts here, if one does."""
        return None

    def chapter_end(self, scene: Scene) -> str | None:
        """A word or two on how that part of the game ends, if it ends here and not as usual."""
        return None

    def conceal(self, scene: Scene, deal: Event) -> Scene:
        """A sheet has given only part of this deal. Take the rest out, to be drawn face down."""
        return scene

    def deed(self, action: str) -> str | None:
        """What follows "tried to", for an action whose notation does not read as English."""
        return None

    def complete(self, typed: str, legal: Callable[[], list[str]]) -> str:
        """The action that a player means by a short form. `legal` lists what that player may do."""
        return typed

    def as_json(self, message: Message, **options: Any) -> dict[str, Any]:
        """An event or a view in protobuf's JSON form, the same at every run."""
        return MessageToDict(message, **options)
