"""The audit's verdict in the page's words."""

from typing import NamedTuple

from tablewright.facade.audit import Verdict
from tablewright.facade.commands import counted
from tablewright.facade.telling import listed, player
from tablewright_replay.audit.report import host_sentences
from tablewright_replay.audit.round_report import round_sentences
from tablewright_replay.audit.signing_report import signing_remarks


class Badge(NamedTuple):
    standing: str
    """A class of `page.css`."""
    text: str


def badge(verdict: Verdict) -> Badge:
    if verdict.finding is not None:
        if verdict.finding.move is not None:
            return Badge("faulty", "✗ Illegal move")
        return Badge("faulty", f"✗ Invalid {'record' if verdict.game_id else 'score sheet'}")
    if verdict.unjudged is not None:
        return Badge("unjudged", "? Cannot be judged")
    if verdict.receipt_errors:
        return Badge("faulty", "✗ Bad receipt")
    if verdict.game_id is None:
        return Badge("sound", "✓ Legal, unsigned")
    if verdict.is_unverified():
        return Badge("unjudged", "? Legal, signer unverified")
    return Badge("sound", "✓ Legal, signer verified")


def host_badge(verdict: Verdict) -> str:
    moves = sum(verdict.host_moves)
    if moves:
        return f"Host sent {counted(moves, 'move')}"
    if moves := sum(verdict.other_keys_moves()):
        return f"Other key: {counted(moves, 'move')}"
    # The web table starts a game with a clock and guests paused, so its host has to resume it.
    is_partial = any(each.seat is not None for each in verdict.host_actions)
    return "Host stepped in" if is_partial else ""


def sentences(verdict: Verdict) -> list[str]:
    """Those that every viewer may read."""
    if verdict.finding is not None:
        said = ["The game fails the audit. The replay shows it up to that point."]
    elif verdict.unjudged is not None:
        said = ["The game has neither passed nor failed the audit. A later release may judge it."]
    else:
        said = ["Every move and score follows the rules."]
        said += ["The chain and its signature hold."] * (verdict.game_id is not None)
        signer = "the one that was pinned" if verdict.signer_pinned else "the auditor's own server"
        said += [f"The signer is {signer}."] * verdict.signer_verified
        has_deals = verdict.deals_checked and (verdict.signing is None or verdict.signing.is_dealt)
        said += ["Every deal and draw follows the commitment."] * has_deals
        if verdict.receipts_checked:
            said.append(f"It agrees with {counted(verdict.receipts_checked, 'receipt')}.")
        said += ["The game is not finished."] * (not verdict.finished)
    said += round_sentences(verdict)
    return [" ".join(said), *dict.fromkeys(verdict.receipt_errors), *verdict.caveats()]


def who_moved(verdict: Verdict) -> list[str]:
    """Lines of sentences of `wording.py`."""
    players = [*map(player, range(len(verdict.players)))]
    by_host = list(host_sentences(verdict, players))
    if verdict.signing is not None:
        return [sentence for sentence, _ in signing_remarks(verdict, players)] + by_host
    return [" ".join([_senders(verdict), *by_host, *_stand_ins(verdict)])]


def _senders(verdict: Verdict) -> str:
    if verdict.game_id is None and not any(verdict.host_moves):
        return "Only a signed record shows who sent each move."
    host = "The host" if verdict.is_sound() else "Before that point, the host"
    if not any(verdict.host_moves):
        return f"{host} sent no move for any player."
    shares = [
        f"{counted(moves, 'move') if moves else 'none'} for {player(seat)}"
        for seat, moves in enumerate(verdict.host_moves)
    ]
    return f"{host} sent {listed(shares)}."


def _stand_ins(verdict: Verdict) -> list[str]:
    """The time-outs and the bots' moves."""
    said = []
    for opening, noun, counts in verdict.by_the_server():
        shares = [f"{counted(n, noun)} for {player(seat)}" for seat, n in enumerate(counts) if n]
        if shares:
            said.append(f"{opening} {listed(shares)}.")
    return said
