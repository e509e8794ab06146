"""Who signed what, as sentences. They hold the players' names as given, which are users' text."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from tablewright.facade.audit import CutStatus, Invitation, KeyCheck, SeatKey, Signing, Verdict
from tablewright.facade.commands import counted

_HINTS: Final = {
    "none": "The table gave no hints",
    "quick": "The table allowed only the quick bot's hints",
    "any": "The table allowed any hint, even the strong bot's",
}
_CUTS: Final = {
    CutStatus.IN_DEALS: "Its cut went into the deals.",
    CutStatus.RECORDED: "Its cut is recorded.",
    CutStatus.PROMISED: "No cut is recorded for this seat.",
    CutStatus.NONE: "It had no part in the shuffle.",
}


class Remark(NamedTuple):
    sentence: str
    is_warning: bool


def signing_remarks(verdict: Verdict, names: Sequence[str]) -> Iterator[Remark]:
    signing = verdict.signing
    if signing is None:
        return
    yield Remark(_opening(verdict, signing), False)
    for seat, name in enumerate(names):
        yield _seat_remark(verdict, signing, seat, name)
    for invitation in signing.invitations:
        yield Remark(_invitation(invitation, names[invitation.seat]), True)


def key_remarks(verdict: Verdict) -> Iterator[Remark]:
    """The answer to each --player-key."""
    for check in verdict.key_checks:
        name, subject = verdict.players[check.seat], f"Your key {check.given.fingerprint}"
        if verdict.signing is None:
            yield Remark(f"{subject} shows nothing of {name}'s moves: players did not sign.", True)
            continue
        others = _moves_of_others(verdict, check)
        if verdict.is_told_in_part():
            subject = f"Before position {verdict.positions}, {subject.lower()}"
        sentences = [f"{subject} {_share(check, name, others)}.", *_cut(verdict, check.cut())]
        is_uncut = check.cut() is not CutStatus.IN_DEALS and verdict.round is None
        yield Remark(" ".join(sentences + others), bool(others) or is_uncut or not check.has_sat())


def _cut(verdict: Verdict, status: CutStatus) -> list[str]:
    """In a round nobody cuts, which is said once for the whole game."""
    return [_CUTS[status]] if verdict.round is None else []


def _opening(verdict: Verdict, signing: Signing) -> str:
    opening = f"Players sign. {_HINTS[signing.hints]}."
    if verdict.is_told_in_part():
        return f"{opening} Before position {verdict.positions}:"
    if signing.is_dealt:
        return opening
    cause = "a promised cut is missing" if signing.is_closed else "a seat is empty"
    return f"{opening} Nothing {'was' if verdict.finished else 'has been'} dealt: {cause}."


def _seat_remark(verdict: Verdict, signing: Signing, seat: int, name: str) -> Remark:
    place, key = signing.seats[seat], signing.seats[seat].key
    if place.is_bots:
        moves = counted(verdict.bot_moves[seat], "move")
        return Remark(
            f"{name}: a bot's seat{f', with {moves}' if signing.is_dealt else ''}.", False
        )
    others = [*map(_other_key, place.other_keys), *_by_the_server(verdict, seat)]
    subject = "" if key is None else f"the {'named ' * place.is_named}key {key.fingerprint}"
    seated = key if key is not None and key.sat_at is not None else None
    cut = _cut(verdict, seated.cut) if seated and signing.is_closed else []
    if key is None:
        own = "no key holds the seat."
    elif key.sat_at is None:
        own = f"{subject} has not sat down."
    elif signing.is_dealt:
        own = f"{subject} signed {counted(key.moves, 'move')}."
    else:
        own = f"{subject} sat down."
    has_cut = key is not None and key.cut in (CutStatus.IN_DEALS, CutStatus.RECORDED)
    has_done_all = has_cut if verdict.round is None else seated is not None
    return Remark(" ".join([f"{name}: {own}", *cut, *others]), bool(others) or not has_done_all)


def _other_key(key: SeatKey) -> str:
    return f"Another key, {key.fingerprint}, signed {counted(key.moves, 'move')}."


def _by_the_server(verdict: Verdict, seat: int) -> list[str]:
    return [
        f"{opening} {counted(counts[seat], noun)}."
        for opening, noun, counts in verdict.by_the_server()
        if counts[seat]
    ]


def _invitation(invitation: Invitation, name: str) -> str:
    made = f"At position {invitation.position} the host replaced the invitation to {name}'s seat."
    if invitation.taken_by is None:
        return f"{made} No key sat down with it."
    return f"{made} The key {invitation.taken_by} took the seat at position {invitation.taken_at}."


def _moves_of_others(verdict: Verdict, check: KeyCheck) -> list[str]:
    keys = [key for key in check.other_keys if key.moves or check.key is None]
    return [*map(_other_key, keys), *_by_the_server(verdict, check.seat)]


def _share(check: KeyCheck, name: str, others: list[str]) -> str:
    if not check.has_sat():
        return f"did not sit in {name}'s seat"
    if others:
        return f"did not sign every move in {name}'s name: it signed {check.moves():,}"
    if check.moves():
        return f"signed every move in {name}'s name, {check.moves():,} in all"
    return f"sat in {name}'s seat, which has made no move"
