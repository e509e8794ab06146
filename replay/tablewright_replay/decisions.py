"""Each decision in recorded games, for programs that learn. docs/learning.md is the manual."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

from tablewright.facade import rules
from tablewright.facade.audit import LogFinding, Position, RecordedGame, Trust, Verdict
from tablewright.facade.commands import default_data_folder, expand_home, safe
from tablewright.v1.game_pb2 import Event, Outcome, View
from tablewright_replay.audit.report import finding_sentence, game_label
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.errors import BadInput
from tablewright_replay.reviewing.known_cards import Knowledge
from tablewright_replay.sources.walk import Walk
from tablewright_replay.viewing.findings import public_verdict
from tablewright_replay.viewing.recording import Recording

__all__ = ["Decision", "read_decisions"]

_Location: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Decision:
    """One move: what its seat knew, what it did, and how the game came out."""

    game: str
    """The name of its rules."""
    game_id: str | None
    """None for a score sheet."""
    move: int
    """From 1, as `replay` counts them."""
    seat: int
    side: int
    player: str
    """The seat's name, which is users' text."""
    sender: str
    """Who made the move: "seat", "host", "bot", "clock" for a time-out, or "other key" than the seat's."""
    view: View
    """The seat's own, from before the move."""
    action: str
    outcome: Outcome | None
    """None if the source stops before the game's end."""
    final_scores: tuple[int, ...]
    """By side, as far as the source goes."""
    won: bool | None
    """Whether the seat stayed in, and its side won. None if the game has not ended, or was aborted."""
    _before: rules.Game = field(repr=False, compare=False)

    def legal_actions(self, *, limit: int | None = None) -> list[str]:
        """What the seat could have done, in a fixed order. In some games there are very many."""
        game = self._before
        try:
            actions = game.legal_actions() if limit is None else game.legal_actions(None, limit)
        except rules.Refusal as fault:
            raise ValueError(fault.message) from fault.__cause__
        return [rules.format_action(game.ruleset, action) for action in actions]


def read_decisions(
    *sources: _Location,
    public_keys: _Location | Iterable[_Location] = (),
    trust_signer: bool = False,
    include_running: bool = False,
    on_error: Callable[[ValueError], object] | None = None,
) -> Iterator[Decision]:
    """The moves of every game in some logs, records and score sheets, read a game at a time.

    Each game is audited before any of its moves is given. Its signer must be your own server, or be in
    `public_keys`, unless you `trust_signer`. A game in a log is left out while it or its round still
    runs, unless you `include_running`.

    A bad source or game raises ValueError. With `on_error`, it is passed to that, and the rest is read.
    """
    if not sources:
        raise ValueError("Give at least one source: a log, a record or a score sheet.")
    keys = [public_keys] if isinstance(public_keys, str | os.PathLike) else public_keys
    data = Path(_name_of(os.environ.get("TABLEWRIGHT_DATA") or default_data_folder()))
    try:
        trust = read_trust(data, list(map(_name_of, keys)), any_signer=trust_signer)
    except BadInput as error:
        raise ValueError(error.message) from None
    return _read(list(map(_name_of, sources)), trust, include_running, on_error)


def _name_of(location: _Location) -> str:
    return expand_home(os.fspath(location))


class _QuietWalk(Walk):
    """It raises or hands over what a command would print."""

    def __init__(self, on_error: Callable[[ValueError], object] | None) -> None:
        super().__init__(None)
        self._progress.disable = True
        self._on_error = on_error

    def fail(self, message: str, cause: BaseException | None = None) -> None:
        error = ValueError(safe(message))
        error.__cause__ = cause
        if self._on_error is None:
            raise error
        self._on_error(error)

    def find(self, finding: LogFinding) -> None:
        self.fail(f"{finding.source} is unsound: {finding.reason}: {finding.message}")


def _read(
    locations: list[str],
    trust: Trust,
    include_running: bool,
    on_error: Callable[[ValueError], object] | None,
) -> Iterator[Decision]:
    for location in locations:
        with _QuietWalk(on_error) as walk:  # One for each, since a walk keeps its logs open.
            for game in walk.every_game([location], empty_log_is_fine=True):
                with walk.carrying_on():
                    verdict = _sound_verdict(game, trust)
                    if verdict.is_live and not include_running:
                        continue
                    try:
                        yield from list(_decisions_in(list(game.positions(verdict)), verdict))
                    except rules.Refusal as fault:  # An audit asks a plug-in for no view.
                        walk.fail(f"{game_label(verdict)}: {fault.message}", fault.__cause__)


def _sound_verdict(game: RecordedGame, trust: Trust) -> Verdict:
    verdict = game.audit(trust)
    if not verdict.is_sound():
        standing = "is unsound" if verdict.finding else "cannot be judged"
        sentence = finding_sentence(public_verdict(verdict))
        raise BadInput(f"A game in {game.source} {standing}. {sentence}")
    if verdict.is_unverified():
        raise BadInput(
            f"Nobody vouches for the key {verdict.key_id}, which signed {game.game_id} in "
            f"{game.source}. Give the server's `public_keys`, or set `trust_signer`."
        )
    return verdict


def _decisions_in(positions: list[Position], verdict: Verdict) -> Iterator[Decision]:
    end = positions[-1].game
    ruleset, names, scores = end.ruleset, end.names(), tuple(end.table.scores)
    ended = end.outcome and rules.write_event(ruleset, end.outcome, rules.SPECTATOR)
    has_result = verdict.finished and not verdict.is_aborted()
    outcome = Event.FromString(ended).ended if ended else None
    knowledge = _of_partial_sheet(positions, verdict)
    for before, after in pairwise(positions):
        game, action = before.game, after.action
        if action is None or not after.is_move or action is rules.RESIGN or action is rules.ABORT:
            continue
        seat = game.check_turn(None)
        if knowledge is not None and not knowledge.has_hand(before.number, seat):
            continue
        yield Decision(
            game=ruleset.name,
            game_id=verdict.game_id,
            move=after.game.position,
            seat=seat,
            side=game.table.side_of(seat),
            player=names[seat],
            sender="other key" if after.is_by_other_key else after.sender or "seat",
            view=View.FromString(rules.write_view(game, rules.Viewer(seat))),
            action=rules.format_action(ruleset, action),
            outcome=outcome,
            final_scores=scores,
            won=verdict.has_won(seat) if has_result else None,
            _before=game,
        )


def _of_partial_sheet(positions: list[Position], verdict: Verdict) -> Knowledge | None:
    """A sheet may leave cards out, and those that its reader makes up are not what the player saw."""
    if verdict.game_id is not None:
        return None
    recording = Recording(positions, verdict)
    critic = recording.renderer.critic
    return None if critic is None else Knowledge(recording, critic, rules.ALL_SEEING)
