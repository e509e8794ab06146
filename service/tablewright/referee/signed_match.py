"""A match, with what the log holds of its latest entry: enough for a receipt, and to append the next."""

from mypy_extensions import mypyc_attr

from tablewright.match.match import Match
from tablewright.record.chain import Link
from tablewright.wire import writers


@mypyc_attr(weakrefs=True)
class SignedMatch:
    def __init__(
        self,
        game_id: str,
        match: Match,
        link_hash: bytes,
        digest: bytes,
        key_id: str,
        signature: bytes,
    ) -> None:
        self.game_id = game_id
        self.match = match
        self.link_hash = link_hash
        self.digest = digest
        self.key_id = key_id
        self.signature = signature

    @property
    def position(self) -> int:
        return self.match.position

    def is_over(self) -> bool:
        return self.match.game.outcome is not None

    def write_receipt(self) -> bytes:
        return writers.receipt(
            game_id=self.game_id,
            position=self.match.position,
            digest=self.digest,
            key_id=self.key_id,
            signature=self.signature,
        )


def signed_match(match: Match, link: Link, key_id: str) -> SignedMatch:
    return SignedMatch(link.game_id, match, link.hash(), link.digest(), key_id, link.signature)
