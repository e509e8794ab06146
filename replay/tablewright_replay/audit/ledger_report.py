"""What `audit` says of ledgers and of an event, as text and as JSON."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rich.text import Text

from tablewright.facade.audit import EventTally, Head
from tablewright.facade.commands import counted, safe


@dataclass
class LedgerOutcome:
    source: str
    head: Head | None
    """None if it is empty or damaged."""
    archived: int
    archived_checked: int = 0
    key_id: str | None = None
    signer_verified: bool = False
    is_unverified: bool = False
    heads_extended: int = 0
    heads_unverified: int = 0
    is_asked_for: bool = False
    """If not, the text tells only what is out of the ordinary."""

    def as_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "head": self.head and self.head.note,
            "leaves": self.head and self.head.tree.size,
            "key_id": self.key_id,
            "signer_verified": self.signer_verified,
            "heads_extended": self.heads_extended,
            "heads_unverified": self.heads_unverified,
            "archived_checked": self.archived_checked,
            "archived_unchecked": self.archived - self.archived_checked,
        }

    def lines(self) -> Iterator[Text]:
        subject = f"The ledger of {safe(self.source)}"
        if self.is_asked_for and self.head is not None:
            kept = counted(self.heads_extended, "kept head")
            extends = f", and extends {kept}" if self.heads_extended else ""
            yield Text(f"{subject} has {counted(self.head.tree.size, 'leaf', 'leaves')}{extends}.")
        if self.is_unverified:
            yield Text(
                f"{subject} is UNVERIFIED: nobody vouches for the key {self.key_id}, which signed "
                "its head. Pin the server's keys with --public-key.",
                "bold yellow",
            )
        if self.heads_unverified:
            heads = counted(self.heads_unverified, "head")
            yield Text(f"No key that you trust has signed {heads} in the records.", "yellow")
        if self.archived_checked:
            games = counted(self.archived_checked, "game")
            yield Text(
                f"{subject} has {games} archived, and checked in the other sources.", "green"
            )
        if unchecked := self.archived - self.archived_checked:
            yield Text(
                f"{subject} has {counted(unchecked, 'game')} archived and unchecked.", "yellow"
            )


@dataclass(frozen=True)
class EventOutcome:
    tally: EventTally
    head: Head | None
    is_in_doubt: bool
    """Whether the ledger is unsound or unverified, and so cannot show that nothing is missing."""

    def lacks_games(self) -> bool:
        games = self.tally.games()
        return not games.present or games.present != games.count()

    def as_json(self) -> dict[str, Any]:
        games = self.tally.games()
        return {
            "name": self.tally.name(),
            "complete": not (self.lacks_games() or self.is_in_doubt),
            "head": self.head and self.head.note,
            "games": games.count(),
            "missing": games.missing,
            "unfinished": games.unfinished,
            "look_alikes": self.tally.look_alikes(),
        }

    def lines(self) -> Iterator[Text]:
        name, games = self.tally.name(), self.tally.games()
        if name != self.tally.asked:
            yield Text(f"{self.tally.asked} stands for {name}, the only event of that name.")
        yield self._summary()
        yield from (Text(f"        missing     {game_id}") for game_id in games.missing)
        yield from (Text(f"        unfinished  {game_id}") for game_id in games.unfinished)
        if self.head is not None:
            origin, size, root = self.head.tree
            yield Text(f"That is as of the head {origin} {size} {b64encode(root).decode()}")
        if others := self.tally.look_alikes():
            names = ", ".join(others)
            yield Text(
                f"Other events differ only in case or owner, and are not counted: {names}.",
                "yellow",
            )

    def _summary(self) -> Text:
        name, games = self.tally.name(), self.tally.games()
        share = f"{games.present:,} of its {counted(games.count(), 'game')}"
        if not games.count():
            return Text(f"The ledger has no game in the event {name}.", "bold red")
        if self.lacks_games():
            return Text(f"The event {name} is INCOMPLETE: you have {share}.", "bold red")
        if self.is_in_doubt:
            doubt = "but by a ledger that cannot be relied on"
            return Text(f"Of the event {name} you have {share}, {doubt}.", "bold yellow")
        return Text(f"The event {name} is complete: you have {share}.", "bold green")


@dataclass
class LedgerOutcomes:
    ledgers: list[LedgerOutcome] = field(default_factory=list)
    event: EventOutcome | None = None

    def exit_code(self) -> int:
        if any(ledger.is_unverified for ledger in self.ledgers):
            return 2
        return int(self.event is not None and self.event.lacks_games())

    def as_json(self) -> dict[str, Any]:
        ledgers = [ledger.as_json() for ledger in self.ledgers]
        return {"ledgers": ledgers, "event": self.event and self.event.as_json()}

    def lines(self) -> list[Text]:
        lines = [line for ledger in self.ledgers for line in ledger.lines()]
        return lines if self.event is None else [*lines, *self.event.lines()]
