"""Playing back the entries that this server's own keys have signed.

The server seals what it derives, and will then sign on top of it. So it trusts no other entries:
otherwise whoever can write to the database could have a forgery countersigned.
"""

from collections.abc import Iterator, Mapping

from tablewright.checks.flaws import CannotJudge, Flaw, Unsound
from tablewright.checks.playback import Playback, read_entry
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.refusal import Refusal
from tablewright.match.match import Match
from tablewright.record.chain import Link
from tablewright.referee.reasons import cannot_referee, damaged
from tablewright.referee.signed_match import SignedMatch, signed_match
from tablewright.v1.log_pb2 import Entry


def playback_after(signed: SignedMatch) -> Playback:
    playback = Playback(signed.game_id, signed.match.game.chance.reveal(), is_own=True)
    playback.skip_to(signed.match, signed.link_hash)
    return playback


def parse_entry(link: Link) -> Entry:
    entry = read_entry(link)
    if entry is None:
        raise damaged(link.position, "cannot be read")
    return entry


def play_signed(
    playback: Playback, links: list[Link], public_keys: Mapping[str, bytes]
) -> Iterator[SignedMatch]:
    """The position after each entry. None is played until the last one's signature has vouched for all."""
    entries, previous_hash = [parse_entry(link) for link in links], playback.last_hash
    for link, entry in zip(links, entries, strict=True):
        if entry.previous_hash != previous_hash or entry.position != link.position:
            raise damaged(link.position, "does not follow the one before")
        previous_hash = link.hash()
    if not links[-1].is_signed_by(public_keys.get(entries[-1].key_id, b"")):
        raise damaged(links[-1].position, "is not signed with any of this server's keys")
    for link, entry in zip(links, entries, strict=True):
        yield signed_match(_take(playback, link, entry), link, entry.key_id)


def _take(playback: Playback, link: Link, entry: Entry) -> Match:
    try:
        return playback.take(link)
    except CannotJudge as unknown:
        if isinstance(fault := unknown.__cause__, Refusal):
            raise fault from fault.__cause__
        raise cannot_referee(unknown.message) from None
    except Unsound as unsound:
        if unsound.reason == Flaw.WRONG_SEED.name:
            raise damaged(link.position, "does not agree with the game's seed") from None
        # What is wrong with it may name hidden cards, and any token can ask for a replay.
        match = playback.match
        ruleset = find_ruleset(entry.setup.ruleset) if match is None else match.game.ruleset
        blame = ruleset.blame(
            f"now refuses the entry at position {link.position}, which it once took"
        )
        raise blame or damaged(link.position, "is against the rules") from unsound.__cause__
