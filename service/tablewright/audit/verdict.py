"""What an audit says of one game."""

from dataclasses import asdict, dataclass, field
from typing import Any, Final

from tablewright.audit.host_actions import HostAction
from tablewright.audit.player_keys import KeyCheck
from tablewright.audit.rounds import Round, waiting_sentence
from tablewright.audit.signing import Signing
from tablewright.checks.flaws import Flaw
from tablewright.checks.leaves import Ends
from tablewright.engine.actions import format_action
from tablewright.engine.game import ABORT, Game
from tablewright.games.table import Action
from tablewright.ledger.heads import Head

UNVERIFIED_SIGNER: Final = (
    "The signer is unverified: anyone can make a key. Pin the server's with --public-key."
)
TRUSTED_SIGNER: Final = (
    "The signer is taken on trust, as --trust-signer asks: anyone can make a key."
)
UNCHECKED_DEALS: Final = (
    "The seed is not revealed, so the deals and draws are not checked against the commitment."
)
UNCUT_DEALS: Final = "No player cuts the deals of a round, so the operator could have chosen them."
UNSIGNED: Final = "A score sheet is not signed: anyone could have written it."


@dataclass(frozen=True)
class Move:
    """The move that a finding is about."""

    seat: int | None
    player: str | None
    """Both are None for an abort."""
    sender: str | None
    """A value of `SENDERS`. None where a sheet does not say."""
    action: str | None
    """As a sheet writes it. None where it is withheld, since it may name hidden cards."""
    stage: str
    """Such as "hand 2, trick 3" or "turn 7"."""

    def sentence(self) -> str:
        """It holds a player's name, which is users' text."""
        if self.player is None:
            maker = f"The {self.sender}" if self.sender in ("host", "operator") else "Someone"
        elif self.sender in (None, "seat"):
            maker = self.player
        else:
            maker = f"The {self.sender}, acting for {self.player},"
        deed = "a move" if self.action is None else f"the move `{self.action}`"
        return f"{maker} made {deed} in {self.stage}."


def move_at(game: Game, seat: int | None, action: Action, sender: str | None = None) -> Move:
    """`game` is as it stood before the action. With no seat, the one to move acts."""
    if seat is None and action is not ABORT:
        seat = game.turn()
    is_seated = seat is not None and 0 <= seat < game.table.players
    return Move(
        seat,
        None if seat is None else game.names()[seat] if is_seated else f"seat {seat}",
        sender,
        format_action(game.ruleset, action),
        game.table.stage(game.position) if game.outcome is None else "a game that was over",
    )


@dataclass(frozen=True)
class Finding:
    """It has a `line` in a sheet, and a `position` in a record or a log."""

    reason: str
    message: str
    line: int | None = None
    position: int | None = None
    move: Move | None = None
    """Set if the rules have refused it."""

    def place(self) -> str:
        return f"position {self.position}" if self.line is None else f"line {self.line}"

    def as_json(self) -> dict[str, Any]:
        place = {"position": self.position} if self.line is None else {"line": self.line}
        move = {} if self.move is None else {"move": asdict(self.move)}
        return {"reason": self.reason, **place, "message": self.message, **move}


@dataclass(frozen=True)
class LogFinding:
    """A fault of a log that belongs to none of its games."""

    source: str
    reason: str
    message: str


@dataclass
class Verdict:
    """See `standing`. A game is described as far as it is sound."""

    source: str | None
    number: int | None
    """Its place in the source, from 1, where that is known."""
    game_id: str | None
    """None for a sheet."""
    finding: Finding | None = None
    unjudged: Finding | None = None
    """Why this release cannot judge the game. It is never set beside a finding."""
    ruleset: str | None = None
    players: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    event: str = ""
    positions: int = 0
    """How many are sound, the start included."""
    scores: list[int] = field(default_factory=list)
    finished: bool = False
    winners: list[int] = field(default_factory=list)
    ending: str | None = None
    withdrawn: list[int] = field(default_factory=list)
    """The seats that it has gone on without. Each has lost, even if its side wins."""
    own_moves: list[int] = field(default_factory=list)
    """By seat, the moves and resignations that came with its own token."""
    host_moves: list[int] = field(default_factory=list)
    """By seat, those that the host sent for it."""
    host_actions: list[HostAction] = field(default_factory=list)
    timeouts: list[int] = field(default_factory=list)
    """By seat, how often its time ran out, whether the bot then moved or the seat forfeited."""
    bot_moves: list[int] = field(default_factory=list)
    """By seat, the moves that a bot made while it held the seat."""
    signing: Signing | None = None
    """If players sign."""
    key_checks: list[KeyCheck] = field(default_factory=list)
    is_otherwise_sound: bool = False
    """Whether its only fault is another player's key, or a bad proof. Neither stops the playback."""
    key_id: str | None = None
    """Of the last entry, if its signature and the chain hold."""
    signer_verified: bool = False
    signer_pinned: bool = False
    """A signer that is verified and not pinned is the user's own server."""
    signer_trusted: bool = False
    """Whether the user takes any signer, unverified."""
    is_live: bool = False
    """Whether it is in a log, and it or its round is not over: people may be playing its cards."""
    round: Round | None = None
    """If it shares its deals."""
    waits_for: list[str] = field(default_factory=list)
    """In a log, the games of its round that still run, itself included."""
    deals_checked: bool = False
    receipts_checked: int = 0
    receipt_errors: list[str] = field(default_factory=list)
    """Receipts that are forged or cannot be checked. They count neither for nor against the game."""
    is_closed: bool = False
    """Whether the operator has closed it as damaged."""
    ends: Ends | None = None
    """Of a signed game, to compare with a ledger."""
    is_queued: bool = False
    """Whether it is in a log that has yet to add some of its leaves."""
    head: Head | None = None
    """That which its record carries. Nobody has vouched for it."""

    def is_sound(self) -> bool:
        """Whoever has signed it."""
        return self.finding is None and self.unjudged is None

    def is_told_in_part(self) -> bool:
        return not (self.is_sound() or self.is_otherwise_sound)

    def is_unverified(self) -> bool:
        """Whether it would be sound, if anybody vouched for its signer."""
        is_vouched_for = self.game_id is None or self.signer_verified or self.signer_trusted
        return self.is_sound() and not is_vouched_for

    def standing(self) -> str:
        if not self.is_sound():
            return "cannot_judge" if self.finding is None else "unsound"
        return "unverified" if self.is_unverified() else "sound"

    def is_public(self) -> bool:
        """Whether its end has opened every card, and the seed, to all."""
        return self.finished and not self.is_live

    def why_live(self) -> str:
        """A sentence, for a game that `is_live`."""
        running = "has ended" if self.finished else "is still running"
        waiting = f" {waiting_sentence(self.waits_for)}" if self.waits_for else ""
        return f"The game {running}.{waiting}"

    def is_aborted(self) -> bool:
        return self.ending == "aborted"

    def exit_code(self) -> int:
        return 2 if self.unjudged is not None else int(self.finding is not None)

    def other_keys_moves(self) -> list[int]:
        """By seat, those of its `own_moves` that its own key did not sign."""
        if self.signing is None:
            return [0] * len(self.own_moves)
        return [sum(key.moves for key in seat.other_keys) for seat in self.signing.seats]

    def by_the_server(self) -> list[tuple[str, str, list[int]]]:
        """For the clock and for the bots: a sentence's opening, what it counts, and the counts by seat."""
        return [
            ("The clock called", "time-out", self.timeouts),
            ("A bot made", "move", self.bot_moves),
        ]

    def has_won(self, seat: int) -> bool:
        return seat % len(self.scores) in self.winners and seat not in self.withdrawn

    def note_result(self, game: Game) -> None:
        self.scores, self.withdrawn = game.table.scores, game.table.withdrawn()
        if (outcome := game.outcome) is not None:
            self.finished, self.winners = True, outcome.winners
            self.ending = outcome.ending.name.lower()

    def caveats(self) -> list[str]:
        """What the audit has not shown, in sentences for the reader."""
        if self.game_id is None:
            return [UNSIGNED]
        caveats = []
        # With a finding too: a stranger could sign a cheat, to frame a server.
        is_told = self.finding is not None and self.finding.reason == Flaw.UNTRUSTED_KEY.name
        if self.key_id is not None and not self.signer_verified and not is_told:
            caveats.append(TRUSTED_SIGNER if self.signer_trusted else UNVERIFIED_SIGNER)
        is_dealt = self.signing is None or self.signing.is_dealt
        if self.is_sound() and is_dealt and not self.deals_checked:
            caveats.append(UNCHECKED_DEALS)
        if self.round is not None:
            caveats.append(UNCUT_DEALS)
        if self.is_closed:
            caveats.append("The operator has closed the game as damaged.")
        return caveats

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.standing(),
            "game": self.ruleset,
            "finished": self.finished,
            "scores": self.scores,
            "winners": self.winners,
            "findings": [] if self.finding is None else [self.finding.as_json()],
            "cannot_judge": None if self.unjudged is None else self.unjudged.as_json(),
            "source": self.source,
            "number": self.number,
            "game_id": self.game_id,
            "players": self.players,
            "event": self.event or None,
            "round": self.round and list(self.round.games),
            "waits_for": self.waits_for,
            "ending": self.ending,
            "positions": self.positions,
            "own_moves": self.own_moves,
            "host_moves": self.host_moves,
            "host_actions": [asdict(each) for each in self.host_actions],
            "timeouts": self.timeouts,
            "bot_moves": self.bot_moves,
            "signing": self.signing and self.signing.as_json(),
            "player_keys": [self._key_json(check) for check in self.key_checks],
            "key_id": self.key_id,
            "signer_verified": self.signer_verified,
            "deals_checked": self.deals_checked,
            "receipts_checked": self.receipts_checked,
            "caveats": self.caveats(),
        }

    def _key_json(self, check: KeyCheck) -> dict[str, Any]:
        unsigned = check.others_moves() + self.bot_moves[check.seat] + self.timeouts[check.seat]
        is_whole = check.has_sat() and not unsigned and not self.is_told_in_part()
        return {**check.as_json(), "signed_every_move": is_whole}
