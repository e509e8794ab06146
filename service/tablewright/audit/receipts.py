"""What a genuine receipt shows: a game that is cut short, rewritten or missing."""

from collections.abc import Iterator, Mapping, Sequence

from tablewright.audit.trust import Receipt
from tablewright.audit.verdict import Finding, Verdict
from tablewright.checks.flaws import Fault, Flaw
from tablewright.record.chain import Link


def contradiction(receipt: Receipt, chain: Sequence[Link]) -> Fault | None:
    if receipt.position >= len(chain):
        return Fault(
            Flaw.CUT_SHORT,
            len(chain),
            f"The entries stop here, but the receipt {receipt.path} is for position "
            f"{receipt.position}.",
        )
    if chain[receipt.position].digest() != receipt.digest:
        return Fault(
            Flaw.REWRITTEN,
            receipt.position,
            f"The receipt {receipt.path} is for another entry: the game has been rewritten, "
            "here or earlier.",
        )
    return None


def missing_games(
    unmatched: Mapping[str, Sequence[Receipt]], keys: Mapping[str, bytes]
) -> Iterator[Verdict]:
    """A verdict for each game. It has no finding if none of its receipts is genuine."""
    for game_id, receipts in unmatched.items():
        verdict = Verdict(None, None, game_id)
        for receipt in receipts:
            if doubt := receipt.doubt(keys):
                verdict.receipt_errors.append(doubt)
            else:
                verdict.receipts_checked += 1
                verdict.finding = Finding(
                    Flaw.GAME_MISSING.name,
                    f"The receipt {receipt.path} shows that this game reached position "
                    f"{receipt.position}, but no source that can be read holds it.",
                    position=0,
                )
        yield verdict
