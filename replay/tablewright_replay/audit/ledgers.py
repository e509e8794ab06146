"""The part of `audit` that comes after the games: ledgers, kept heads, archives and events."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

from tablewright.facade.audit import (
    Comparison,
    EventTally,
    Flaw,
    Head,
    KeptHead,
    LedgerWalk,
    LogFinding,
    LogSource,
    Notebook,
    Trust,
    Verdict,
    forks,
)
from tablewright.facade.commands import counted
from tablewright_replay.audit.ledger_report import EventOutcome, LedgerOutcome, LedgerOutcomes
from tablewright_replay.audit.ledger_site import Credentials, LedgerSite, is_url
from tablewright_replay.errors import BadInput
from tablewright_replay.sources.opening import open_source
from tablewright_replay.sources.walk import Walk


@dataclass(frozen=True)
class LedgerRequest:
    location: str | None
    """Of --ledger. Without it, heads and an event go by the log among the sources."""
    credentials: Credentials
    heads: Sequence[KeptHead]
    event: str | None

    def holds_games(self) -> bool:
        """Whether every game of the sources must be in the ledger."""
        return self.location is not None or self.event is not None

    def asks_anything(self) -> bool:
        return self.holds_games() or bool(self.heads)


class LedgerAudit:
    """Give it each verdict, and then call `conclude`, which fills in the outcomes."""

    def __init__(
        self,
        walk: Walk,
        trust: Trust,
        request: LedgerRequest,
        sources: int,
        outcomes: LedgerOutcomes,
    ) -> None:
        self._outcomes = outcomes
        self._walk = walk
        self._trust = trust
        self._request = request
        self._notes_games = sources > 1 or request.holds_games()
        self._tally = None if request.event is None else EventTally(request.event)
        self._named_heads = [*request.heads, *(trust.heads if request.location else [])]
        self._open = ExitStack()
        self._site: LedgerSite | None = None
        if request.location is not None and is_url(request.location):
            self._site = LedgerSite(request.location, request.credentials)
            self._open.callback(self._site.close)
        self._notebook = self._open.enter_context(closing(Notebook()))

    def close(self) -> None:
        self._open.close()

    def add(self, verdict: Verdict) -> None:
        if self._notes_games:
            self._notebook.add_game(verdict)
        if self._request.location is not None and verdict.head is not None:
            place = f"the record of {verdict.game_id}"
            self._notebook.add_head(KeptHead(place, verdict.head))

    def conclude(self) -> None:
        walk = self._walk
        walk.check_ledgers(self._trust.pinned)
        main = None if self._site else self._main_log()
        for log in walk.logs:
            if log is not main and log.ledger is not None and log.ledger.size:
                with walk.carrying_on():
                    self._outcomes.ledgers.append(self._check_archived(log))
        if self._site is not None:
            self._check_site(self._site)
        elif main is not None:
            self._check_log(main)
        elif self._request.asks_anything():
            self._check_heads_alone()

    def _main_log(self) -> LogSource | None:
        """An archive, in which no game was started, gives way to the log that it came from."""
        location, logs = self._request.location, self._walk.logs
        if location is not None:
            return self._log_at(location)
        if not (logs and self._request.asks_anything()):
            return None
        played_in = [log for log in logs if self._walked(log).started] or logs
        if len(played_in) > 1:
            raise BadInput("Several sources are logs. Say with --ledger whose ledger to check.")
        return played_in[0]

    def _log_at(self, location: str) -> LogSource:
        """One that is a source is not opened again, which would drop SQLite's locks on it."""
        for log in self._walk.logs:
            if log.location in (location, os.path.realpath(location)):
                return log
        source = self._open.enter_context(open_source(location))
        if not isinstance(source, LogSource):
            raise BadInput(f"--ledger takes a URL or a log, and {source.name} is neither.")
        return source

    def _walked(self, log: LogSource) -> LedgerWalk:
        return log.ledger or self._walk.check_ledger(log, self._trust.pinned)

    def _check_archived(self, log: LogSource) -> LedgerOutcome:
        outcome = self._outcome_of(log)
        if outcome.archived and self._notes_games:
            comparison = Comparison(self._notebook)
            comparison.read(_leaves_of(log, self._walked(log).size))
            comparison.check_games()
            self._report(outcome, comparison)
        return outcome

    def _check_log(self, log: LogSource) -> None:
        outcome, size = self._outcome_of(log), self._walked(log).size
        comparison = self._compared(_leaves_of(log, size), log.keys())
        comparison.check_heads(outcome.head)
        comparison.check_games(
            partial(_may_lag, log, size) if self._request.holds_games() else None
        )
        self._conclude_with(outcome, comparison)

    def _check_site(self, site: LedgerSite) -> None:
        head, trust = site.head(), self._trust
        keys = trust.pinned or self._walk.keys | trust.own
        if (signer := head.signer_among(keys)) is None:
            raise BadInput(
                f"The head of {site.name} cannot be checked: no key that is "
                f"{'pinned' if trust.pinned else 'known here'} has signed it. "
                "Give the server's current keys with --public-key."
            )
        comparison = self._compared(site.leaves(head.tree.size), {signer: keys[signer]})
        if not comparison.gives(head.tree):
            raise BadInput(
                f"The leaves at {site.name} do not give its signed head, so they show nothing."
            )
        if unknown := comparison.unknown_leaves:
            leaves = counted(unknown, "leaf", "leaves")
            self._walk.fail(f"{site.name} has {leaves} that this release cannot read.")
        comparison.check_heads(head)
        comparison.check_games(lambda _: False)
        outcome = self._outcome(site.name, head, keys, comparison.archived)
        self._conclude_with(outcome, comparison)

    def _check_heads_alone(self) -> None:
        """Two heads may disagree with each other, which is then the whole answer."""
        self._note_heads(self._head_keys({}))
        faults = list(forks(self._notebook.heads()))
        self._find("--ledger-head", faults)
        if self._tally is not None or not faults:
            option = "--ledger-head" if self._tally is None else "--event"
            raise BadInput(f"{option} needs --ledger, or a log among the sources.")

    def _compared(self, leaves: Iterator[bytes], its_keys: Mapping[str, bytes]) -> Comparison:
        keys, comparison = self._head_keys(its_keys), Comparison(self._notebook, self._tally)
        self._note_heads(keys)
        comparison.read(leaves, keys)
        return comparison

    def _head_keys(self, ledgers_own: Mapping[str, bytes]) -> Mapping[str, bytes]:
        """A record's list of keys is not signed. Anyone could add a key to it, to back a forged head."""
        trust = self._trust
        return trust.pinned or {
            **(self._walk.keys if trust.any_signer else {}),
            **ledgers_own,
            **trust.own,
        }

    def _note_heads(self, keys: Mapping[str, bytes]) -> None:
        for kept in self._named_heads:
            if kept.head.signer_among(keys):
                self._notebook.add_head(kept)
            else:
                self._walk.fail(
                    f"The head in {kept.place} is no evidence: no key that you trust has signed it. "
                    "If it is genuine, give the server's key of that time with --public-key."
                )

    def _outcome_of(self, log: LogSource) -> LedgerOutcome:
        ledger = self._walked(log)
        return self._outcome(log.name, ledger.head, ledger.keys, ledger.archived)

    def _outcome(
        self, name: str, head: Head | None, keys: Mapping[str, bytes], archived: int
    ) -> LedgerOutcome:
        outcome, trust = LedgerOutcome(name, head, archived), self._trust
        if head is not None:
            vouched_signer = head.signer_among(trust.vouched_keys())
            outcome.key_id = vouched_signer or head.signer_among(keys)
            outcome.signer_verified = vouched_signer is not None
            # With pinned keys, another signer is a finding.
            outcome.is_unverified = not (vouched_signer or trust.any_signer or trust.pinned)
        return outcome

    def _conclude_with(self, outcome: LedgerOutcome, comparison: Comparison) -> None:
        self._report(outcome, comparison)
        outcome.is_asked_for = True
        self._outcomes.ledgers.append(outcome)
        if (tally := self._tally) is None:
            return
        if len(meanings := tally.meanings()) > 1:
            raise BadInput(
                f"--event {tally.asked} could be {' or '.join(meanings)}. Give its owner too."
            )
        is_unsound = any(finding.source == outcome.source for finding in self._walk.findings)
        is_in_doubt = is_unsound or outcome.is_unverified or comparison.unknown_leaves > 0
        self._outcomes.event = EventOutcome(tally, outcome.head, is_in_doubt)

    def _report(self, outcome: LedgerOutcome, comparison: Comparison) -> None:
        outcome.archived_checked = comparison.archived_checked
        outcome.heads_extended = comparison.heads_extended
        outcome.heads_unverified = comparison.heads_unverified
        self._find(outcome.source, comparison.faults)

    def _find(self, source: str, faults: Sequence[tuple[Flaw, str]]) -> None:
        for flaw, message in faults:
            self._walk.find(LogFinding(source, flaw.name, message))


def _leaves_of(log: LogSource, size: int) -> Iterator[bytes]:
    for page in log.store.ledger.walk(0, size):
        yield from (row.leaf for row in page)


def _may_lag(log: LogSource, size: int, game_id: str) -> bool:
    """Whether the game's leaves are queued, or have come since the head that was checked."""
    rows = log.store.catalogue.rows_of(game_id, 1)
    if not log.store.keeps_ledger:
        return bool(rows.links)
    return bool(rows.queued) or any(position >= size for position, _ in rows.leaves)
