"""Whether the games that were audited are all of an event's."""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class EventGames:
    """As the ledger has them."""

    present: int = 0
    missing: list[str] = field(default_factory=list)
    """Those that have ended, and of which the sources have no sound copy that goes to the end."""
    unfinished: list[str] = field(default_factory=list)

    def count(self) -> int:
        return self.present + len(self.missing) + len(self.unfinished)


class EventTally:
    """It follows every event that could be mistaken for the one that is asked for."""

    def __init__(self, asked: str) -> None:
        self.asked = asked
        self._events: defaultdict[str, EventGames] = defaultdict(EventGames)

    def follows(self, event: str) -> bool:
        return bool(event) and _bare(event).lower() == _bare(self.asked).lower()

    def add(self, event: str, game_id: str, has_ended: bool, is_present: bool) -> None:
        games = self._events[event]
        if not has_ended:
            games.unfinished.append(game_id)
        elif is_present:
            games.present += 1
        else:
            games.missing.append(game_id)

    def meanings(self) -> list[str]:
        """The events of the ledger that the name may stand for. A bare one may lack its owner."""
        if self.asked in self._events:
            return [self.asked]
        return sorted(event for event in self._events if _bare(event) == self.asked)

    def name(self) -> str:
        meanings = self.meanings()
        return meanings[0] if len(meanings) == 1 else self.asked

    def games(self) -> EventGames:
        return self._events.get(self.name(), EventGames())

    def look_alikes(self) -> list[str]:
        """Other events, which differ only in their owner or in letter case."""
        return sorted(self._events.keys() - {self.name()})


def _bare(event: str) -> str:
    return event.rpartition("/")[2]
