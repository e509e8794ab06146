"""Where a game's entries stop being what their signer wrote. Nothing here needs the rules."""

from collections.abc import Iterator, Mapping, Sequence

from tablewright.checks.closing import is_closed
from tablewright.checks.flaws import Fault, Flaw
from tablewright.checks.playback import read_entry
from tablewright.engine.chance import opens
from tablewright.games.refusal import quote
from tablewright.record.chain import Link
from tablewright.v1.log_pb2 import Entry


def signer_of(link: Link, keys: Mapping[str, bytes]) -> str | None:
    """The id of the key that signed an entry, for the game and position that the entry itself names."""
    entry = read_entry(link)
    if entry is None or entry.key_id not in keys:
        return None
    as_named = Link(entry.game_id, entry.position, link.entry, link.signature)
    return entry.key_id if as_named.is_signed_by(keys[entry.key_id]) else None


def first_break(links: Sequence[Link], keys: Mapping[str, bytes]) -> Fault | None:
    """None if the entries are one chain from position 0, and one of the keys has signed its end."""
    if not links:
        return Fault(Flaw.CUT_SHORT, 0, "The game has no entries.")
    if signer_of(links[-1], keys) is None:
        return _locate(links, keys)
    if is_closed(links):
        closing = "The operator has closed the game here as damaged, and vouches for none of it."
        return _locate(links[:-1], keys) or Fault(Flaw.CLOSED_AS_DAMAGED, len(links) - 1, closing)
    return _locate(links, keys) if any(_misfits(links)) else None


def has_ended(links: Sequence[Link]) -> bool:
    """By the last entry's word, which only an unbroken chain backs."""
    last = read_entry(links[-1]) if links else None
    return last is not None and (bool(last.seed) or is_closed(links))


def false_status(links: Sequence[Link], finished: bool, kept_seed: bytes | None) -> Fault | None:
    """Check what a source says beside an unbroken chain: that it is over, or what its seed is."""
    if kept_seed is not None and not opens(Entry.FromString(links[0].entry).commitment, kept_seed):
        return Fault(
            Flaw.WRONG_SEED, 0, "The seed in the log is not the one that the game was committed to."
        )
    if finished and not has_ended(links):
        return Fault(
            Flaw.CUT_SHORT,
            len(links),
            "The game is marked as finished, but its entries stop here, before its end.",
        )
    return None


def _misfits(links: Sequence[Link]) -> Iterator[Fault | None]:
    """For each entry, why it does not belong where it stands."""
    previous_hash = b""
    for position, link in enumerate(links):
        yield misfit_of(link, position, previous_hash)
        previous_hash = link.hash()


def misfit_of(link: Link, position: int, previous_hash: bytes) -> Fault | None:
    entry = read_entry(link)
    if entry is None:
        return Fault(Flaw.UNREADABLE_ENTRY, position, "The entry cannot be read.")
    if entry.game_id != link.game_id:
        return Fault(
            Flaw.FOREIGN_ENTRY, position, f"The entry is from the game {quote(entry.game_id)}."
        )
    if entry.position != position:
        return Fault(
            Flaw.MISPLACED_ENTRY,
            position,
            f"The entry here is for position {entry.position}: "
            "entries have been dropped, added or reordered.",
        )
    if entry.previous_hash != previous_hash:
        return Fault(Flaw.BROKEN_CHAIN, position, "The entry does not follow the one before.")
    return None


def _locate(links: Sequence[Link], keys: Mapping[str, bytes]) -> Fault | None:
    """This verifies every signature, so it is only for a chain that has failed."""
    misfits = _misfits(links)
    for position, (link, misfit) in enumerate(zip(links, misfits, strict=False)):
        entry = read_entry(link)
        if entry is not None and signer_of(link, keys) is None:
            return _unsigned(position, entry, keys)
        if misfit is None:
            continue
        # Two signed entries disagree. If the later one is vouched for, the earlier was replaced.
        if misfit.flaw is Flaw.BROKEN_CHAIN and position and next(misfits, None) is None:
            return Fault(
                Flaw.BROKEN_CHAIN,
                position - 1,
                "The entry is signed, but is not the one that the next entry follows.",
            )
        return misfit
    return None


def _unsigned(position: int, entry: Entry, keys: Mapping[str, bytes]) -> Fault:
    if entry.key_id in keys:
        return Fault(
            Flaw.BAD_SIGNATURE,
            position,
            "The signature does not hold: the entry has been changed, or was made without the key.",
        )
    return Fault(
        Flaw.UNKNOWN_KEY,
        position,
        f"The entry names the key {quote(entry.key_id)}, and the source holds no such key.",
    )
