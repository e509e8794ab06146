"""The audit of what a record or a log claims of one signed game.

The verdict rests on the claim's one list of entries. The playback follows the chain through that list,
and the signature that is verified is that of its last entry. A sound game takes no more. Anything else
is gone over again, signatures first, since a changed entry would also mislead the rules.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tablewright.audit.host_actions import host_action
from tablewright.audit.player_keys import check_keys
from tablewright.audit.receipts import contradiction
from tablewright.audit.rounds import round_of
from tablewright.audit.signing import SeatHistory
from tablewright.audit.trust import Trust
from tablewright.audit.verdict import Finding, Verdict, move_at
from tablewright.checks.breaks import false_status, first_break, signer_of
from tablewright.checks.closing import is_closed
from tablewright.checks.derived import Derivation
from tablewright.checks.flaws import CannotJudge, Fault, Flaw, Unsound
from tablewright.checks.leaves import ends_of
from tablewright.checks.playback import Playback, read_entry
from tablewright.checks.proofs import false_proof, writable
from tablewright.engine.chance import opens
from tablewright.games.refusal import quote
from tablewright.log.rows import GameRows
from tablewright.match.deeds import BY_BOT, BY_CLOCK, BY_HOST, BY_SEAT, SENDERS
from tablewright.record.chain import Link, is_id_of


@dataclass(frozen=True)
class Claim:
    """A signed game as a record or a log presents it. Nothing in it is believed yet.

    It is read once. So what is checked, shown and exported is the same, whatever the source does next.
    """

    game_id: str
    finished: bool
    keys: list[tuple[str, bytes]]
    chain: list[Link]
    """Numbered by their order, and under the game's id."""
    kept_seed: bytes | None = None
    """The seed that a log keeps beside a running game."""
    misfiling: Fault | None = None
    """Where a log's other columns disagree with the entries."""
    leaf_fault: Fault | None = None
    """Where its ledger does."""
    rows: GameRows | None = None
    """From a log that keeps deadlines and snapshots, which take a playback to check."""
    carried_proof: object = None
    """The JSON of the proof that it came with: a record's `ledger`, or an imported game's."""
    prove: Callable[[], object] | None = None
    """For a game that was played in this log. It reads the ledger, so an audit never calls it."""
    waits_for: Sequence[str] = ()
    """In a log, the games of its round that still run, itself included."""

    @cached_property
    def ledger(self) -> object:
        """The JSON of its record's `ledger`, or None. A damaged ledger raises LogUnreadable."""
        return writable(self.carried_proof) if self.prove is None else self.prove()


def audit_claim(claim: Claim, trust: Trust, verdict: Verdict) -> Verdict:
    """Fill in a verdict that so far only says where the game is."""
    chain = claim.chain
    keys = {key_id: key for key_id, key in claim.keys if is_id_of(key_id, key)} | trust.pinned
    signer = signer_of(chain[-1], keys) if chain else None
    playback, history, finding, unjudged = _play(claim, len(chain))
    broken = None if playback.position == len(chain) and signer else first_break(chain, keys)
    if trust.pinned and (broken or signer not in trust.pinned):
        stop = _first_untrusted(chain, broken, keys, trust.pinned) or broken
    else:
        stop = broken

    verdict.key_id = signer if broken is None else None
    verdict.signer_verified = (
        verdict.key_id is not None and keys[verdict.key_id] in trust.vouched_keys().values()
    )
    verdict.signer_pinned = verdict.key_id in trust.pinned
    verdict.signer_trusted = trust.any_signer
    faults = [stop, _false_key(claim), *_check_receipts(claim, stop, keys, trust, verdict)]
    if broken is None:
        faults += [false_status(chain, claim.finished, claim.kept_seed), claim.misfiling]
        faults.append(claim.leaf_fault)
        if claim.rows is not None:
            faults.append(Derivation(claim.rows, keys, playback).fault())
    first = min(filter(None, faults), key=lambda fault: fault.position, default=None)
    if first is not None:
        if first.position <= playback.position:
            playback, history, finding, _ = _play(claim, first.position)
        finding = finding or Finding(first.flaw.name, first.message, position=first.position)
        unjudged = None

    verdict.finding, verdict.unjudged = finding, unjudged
    verdict.is_closed = signer is not None and is_closed(chain)
    _describe(claim, playback, history, verdict)
    _check_player_keys(trust, verdict)
    is_due = claim.carried_proof is not None and verdict.is_sound()
    if is_due and (fault := false_proof(claim.carried_proof, chain, keys)):
        verdict.is_otherwise_sound = True
        verdict.finding = Finding(fault.flaw.name, fault.message, position=fault.position)
    return verdict


def find_seed(claim: Claim) -> bytes | None:
    """The seed that opens the game's commitment, wherever the source has it."""
    first = read_entry(claim.chain[0]) if claim.chain else None
    if first is None:
        return None
    if claim.kept_seed is not None and opens(first.commitment, claim.kept_seed):
        return claim.kept_seed
    seeds = (entry.seed for entry in map(read_entry, reversed(claim.chain)) if entry is not None)
    return next((seed for seed in seeds if opens(first.commitment, seed)), None)


def _play(claim: Claim, end: int) -> tuple[Playback, SeatHistory, Finding | None, Finding | None]:
    """Play the entries before `end`. Also return what is unsound in them, or what cannot be judged."""
    playback, history = Playback(claim.game_id, find_seed(claim)), SeatHistory()
    try:
        for link in claim.chain[:end]:
            match = playback.take(link)
            if match.roster is not None:
                history.note(match)
    except CannotJudge as unknown:
        cause = Finding(unknown.reason, unknown.message, position=playback.position)
        return playback, history, None, cause
    except Unsound as unsound:
        before, deed, move = playback.match, playback.illegal, None
        if before is not None and deed is not None:
            move = move_at(before.game, deed.seat, deed.action, SENDERS[deed.sender])
        finding = Finding(unsound.reason, unsound.message, position=playback.position, move=move)
        return playback, history, finding, None
    return playback, history, None, None


def _first_untrusted(
    chain: Sequence[Link],
    broken: Fault | None,
    keys: Mapping[str, bytes],
    pinned: Mapping[str, bytes],
) -> Fault | None:
    """Before a break too: or a stranger could sign an illegal move, to have a player blamed for it."""
    end = vouched = len(chain) if broken is None else broken.position
    while vouched and signer_of(chain[vouched - 1], pinned) is None:
        vouched -= 1
    if vouched == end:
        return None
    return Fault(
        Flaw.UNTRUSTED_KEY,
        vouched,
        "No pinned key has signed this entry or any that follows from it. "
        f"The last of those is signed by key {signer_of(chain[end - 1], keys)}.",
    )


def _false_key(claim: Claim) -> Fault | None:
    for key_id, key in claim.keys:
        if not is_id_of(key_id, key):
            return Fault(Flaw.WRONG_KEY_ID, 0, f"The key {quote(key_id)} does not match its id.")
    return None


def _check_receipts(
    claim: Claim, stop: Fault | None, keys: Mapping[str, bytes], trust: Trust, verdict: Verdict
) -> Iterator[Fault | None]:
    receipts = trust.receipts.get(claim.game_id, [])
    if receipts and (trust.pinned or verdict.signer_verified):
        # A source's list of keys is not signed. Anyone could add a key to it, to back a forged receipt.
        vouched = map(read_entry, claim.chain[: None if stop is None else stop.position])
        named = {entry.key_id for entry in vouched if entry is not None}
        keys = {key_id: keys[key_id] for key_id in named & keys.keys()} | trust.vouched_keys()
    for receipt in receipts:
        if doubt := receipt.doubt(keys):
            verdict.receipt_errors.append(doubt)
        else:
            verdict.receipts_checked += 1
            yield contradiction(receipt, claim.chain)


def _check_player_keys(trust: Trust, verdict: Verdict) -> None:
    """Only sound entries are looked at, so what it finds comes before any other finding."""
    if verdict.positions:
        verdict.key_checks = list(check_keys(trust.player_keys, verdict.players, verdict.signing))
    faults = [fault for check in verdict.key_checks for fault in check.faults()]
    if first := min(faults, key=lambda fault: fault.position, default=None):
        verdict.is_otherwise_sound = verdict.is_sound()
        verdict.finding = Finding(first.flaw.name, first.message, position=first.position)
        verdict.unjudged = None


def _describe(claim: Claim, playback: Playback, history: SeatHistory, verdict: Verdict) -> None:
    first = read_entry(claim.chain[0]) if claim.chain else None
    if first is not None and first.HasField("setup"):
        verdict.ruleset = first.setup.ruleset
        verdict.players = list(first.setup.players)
        verdict.event, verdict.ends = first.setup.event, ends_of(claim.chain)
        verdict.labels = dict(sorted(first.setup.labels.items()))
    verdict.positions, verdict.host_moves = playback.position, playback.moves_by(BY_HOST)
    verdict.timeouts, verdict.bot_moves = playback.moves_by(BY_CLOCK), playback.moves_by(BY_BOT)
    verdict.own_moves = playback.moves_by(BY_SEAT)
    verdict.host_actions = [
        host_action(position, deed.action, deed.seat)
        for position, deed in playback.hosts_deeds.items()
    ]
    verdict.deals_checked = playback.seed is not None and verdict.unjudged is None
    if playback.match is not None:
        verdict.note_result(playback.match.game)
        if first is not None and playback.match.in_round:
            verdict.round = round_of(first)
        if playback.match.roster is not None:
            verdict.signing = history.signing(playback.match, verdict.deals_checked)
