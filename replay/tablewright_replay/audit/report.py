"""Verdicts as text for people."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from rich.console import Console
from rich.text import Text

from tablewright.facade.audit import Verdict
from tablewright.facade.commands import counted, duration, safe
from tablewright_replay.audit.round_report import round_sentences
from tablewright_replay.audit.signing_report import Remark, key_remarks, signing_remarks

_NEXT_LINE: Final = "\n        "
_MARKS: Final = {
    "sound": ("sound  ", "green"),
    "unverified": ("UNVERIFIED", "bold yellow"),
    "unsound": ("UNSOUND", "bold red"),
    "cannot_judge": ("CANNOT JUDGE", "bold yellow"),
}
_PLAYERS_DID_NOT_SIGN: Final = (
    "Players did not sign, so nothing shows who chose the moves, or that the seed was fair."
)
_BY_THE_HOST: Final = {
    "give_time": "The host gave {who} {time} more{times}.",
    "token_replaced": "The host replaced {who}'s token{times}.",
    "host_token_replaced": "The host replaced the host's own token{times}.",
    "leave": "The host handed {who}'s seat to the bot{times}.",
    "return": "The host gave {who} the seat back{times}.",
    "pause": "The host paused the game{times}.",
    "resume": "The host resumed the game{times}.",
    "resign": "The host resigned for {who}.",
    "abort": "The host aborted the game.",
}


def game_label(verdict: Verdict) -> str:
    return safe(verdict.game_id or f"{verdict.source}, game {verdict.number}")


def finding_sentence(verdict: Verdict) -> str:
    """Why a game is unsound, or cannot be judged."""
    cause = verdict.finding or verdict.unjudged
    assert cause is not None
    return f"{game_label(verdict)}, {cause.place()}: {cause.reason}: {safe(cause.message)}"


def _unchosen_moves(verdict: Verdict) -> Iterator[str]:
    """The sentences hold players' names, which are users' text."""
    by_host = "The host sent", "move", verdict.host_moves
    for opening, noun, counts in [by_host, *verdict.by_the_server()]:
        shares = [
            f"{counted(count, noun)} for {name}"
            for name, count in zip(verdict.players, counts, strict=False)
            if count
        ]
        if shares:
            yield f"{opening} {', '.join(shares)}."


def host_sentences(verdict: Verdict, names: Sequence[str]) -> Iterator[str]:
    """One for each kind of action and each seat, in the order in which they first came."""
    told = {each.position for each in verdict.signing.invitations} if verdict.signing else set()
    actions = [each for each in verdict.host_actions if each.position not in told]
    counts, given_ms = Counter[tuple[str, int | None]](), Counter[int | None]()
    for each in actions:
        counts[each.action, each.seat] += 1
        given_ms[each.seat] += each.time_ms or 0
    for (action, seat), count in counts.items():
        times = f", in {count:,} gifts" if action == "give_time" else f" {count:,} times"
        yield _BY_THE_HOST[action].format(
            who="the spectator" if seat is None else names[seat],
            time=duration(given_ms[seat]),
            times=times if count > 1 else "",
        )


def verdict_text(verdict: Verdict) -> Text:
    """One line, and one more for each thing to tell. The caveats are left to the caller."""
    mark, style = _MARKS[verdict.standing()]
    text = Text.assemble((mark, style), " ", (game_label(verdict), "bold"))
    if verdict.ruleset:
        text.append(f"  {safe(verdict.ruleset[:40])}")
    if verdict.event:
        text.append(f"  in {safe(verdict.event[:130])}")
    if verdict.scores:
        text.append(f"  score {' '.join(map(str, verdict.scores))}  {_result(verdict)}")
    if verdict.receipts_checked and verdict.finding is None:
        text.append(f"  agrees with {counted(verdict.receipts_checked, 'receipt')}")
    if cause := verdict.finding or verdict.unjudged:
        text.append(f"{_NEXT_LINE}{cause.place()}: ")
        text.append(cause.reason, style)
        text.append(f": {safe(cause.message)}")
        if cause.move is not None:
            text.append(_NEXT_LINE + safe(cause.move.sentence()))
    for sentence, is_warning in _remarks(verdict):
        text.append(_NEXT_LINE + safe(sentence), "yellow" if is_warning else None)
    return text


def _remarks(verdict: Verdict) -> Iterator[Remark]:
    yield from (Remark(sentence, False) for sentence in round_sentences(verdict))
    yield from signing_remarks(verdict, verdict.players)
    unchosen = _unchosen_moves(verdict) if verdict.signing is None else []
    for sentence in [*unchosen, *host_sentences(verdict, verdict.players)]:
        yield Remark(sentence, True)
    yield from key_remarks(verdict)


def _result(verdict: Verdict) -> str:
    if not verdict.finished:
        if not verdict.is_told_in_part():
            return "unfinished"
        return "as far as it can be judged" if verdict.finding is None else "before the finding"
    names = [name for seat, name in enumerate(verdict.players) if verdict.has_won(seat)]
    if not names:
        return "aborted" if verdict.is_aborted() else "won by nobody"
    return f"won by {' and '.join(map(safe, names))}"


class TextReport:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._games = 0
        self._verified: Counter[str] = Counter()
        self._standings: Counter[str] = Counter()
        self._caveats: Counter[str] = Counter()

    def add(self, verdict: Verdict) -> None:
        self._games += 1
        self._standings[verdict.standing()] += 1
        if verdict.finding is None and verdict.signer_verified:
            self._verified["pinned" if verdict.signer_pinned else "your own server's"] += 1
        self._caveats.update(verdict.caveats())
        if verdict.game_id is not None and verdict.signing is None and verdict.is_sound():
            self._caveats[_PLAYERS_DID_NOT_SIGN] += 1
        self._console.print(verdict_text(verdict), soft_wrap=True)

    def close(self, log_findings: int, last_lines: Iterable[Text]) -> None:
        if self._games:
            self._summarise(log_findings)
        for line in last_lines:
            self._console.print(line, soft_wrap=True)

    def _summarise(self, log_findings: int) -> None:
        counts = self._standings
        summary = f"\n{counted(self._games, 'game')}: "
        summary += f"{counts['sound']:,} sound, {counts['unsound']:,} unsound"
        if counts["unverified"]:
            summary += f", {counts['unverified']:,} whose signer nobody vouches for"
        if counts["cannot_judge"]:
            summary += f", {counts['cannot_judge']:,} that this release cannot judge"
        self._console.print(f"{summary}.", style="bold", soft_wrap=True)
        if log_findings:
            faults = counted(log_findings, "finding")
            self._console.print(f"The log itself is unsound: {faults}.", style="bold red")
        for ground, games in self._verified.items():
            self._remark(f"The signer is verified: its key is {ground}.", games, "green")
        for caveat, games in self._caveats.items():
            self._remark(safe(caveat), games, "yellow")

    def _remark(self, sentence: str, games: int, style: str) -> None:
        share = "" if games == self._games else f" ({counted(games, 'game')})"
        self._console.print(Text(sentence + share, style), soft_wrap=True)
