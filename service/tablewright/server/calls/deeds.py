"""The deed that an `ApplyRequest` asks for in a refereed game, if its sender may ask."""

from tablewright.engine.actions import format_action
from tablewright.games.refusal import Refusal
from tablewright.match.deeds import BY_HOST, BY_SEAT, Deed, Signature, deed_in
from tablewright.match.reasons import SigningReason
from tablewright.match.roster import no_signing
from tablewright.match.table_actions import Cut, Sit, TableAction, TokenReplaced, read_any_action
from tablewright.record.player_signatures import check_signature
from tablewright.record.spellings import spells
from tablewright.referee.keys.roles import Role
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.signed_match import SignedMatch
from tablewright.server.calls import limits
from tablewright.v1.referee_pb2 import ApplyRequest


def requested_deed(request: ApplyRequest, sent: SignedMatch, role: Role) -> Deed:
    """`sent` is the request's state. No refusal here depends on a hidden card."""
    game = sent.match.game
    seat = role.seat_for(request.seat if request.HasField("seat") else None)
    action = read_any_action(game.ruleset, request.action)
    deed = deed_in(game, BY_HOST if role.is_host else BY_SEAT, seat, action, request.note)
    if signature := request.signature:
        spelling = b"" if isinstance(action, Cut) else request.action.SerializeToString()
        deed.signed = Signature(sent.position, spelling, signature)
    if rule := deed.broken_rule():
        raise Refusal(ServiceReason.NOT_PERMITTED, rule)
    if isinstance(action, TokenReplaced):
        raise Refusal(ServiceReason.NOT_PERMITTED, "To replace a token, call ReplaceToken.")
    if isinstance(action, Sit):
        raise Refusal(ServiceReason.NOT_PERMITTED, "To sit down, call Sit.")
    limits.check_length("The note", deed.note, limits.MAX_NOTE)
    if deed.signed is not None:
        _check_signed(deed, deed.signed, sent)
    return deed


def _check_signed(deed: Deed, signed: Signature, sent: SignedMatch) -> None:
    roster, game, action = sent.match.roster, sent.match.game, deed.action
    if roster is None:
        raise no_signing()
    assert deed.seat is not None, "only a seat signs"
    game.check_seat(deed.seat)
    check_signature(sent.game_id, game.chance.commitment(), sent.digest, roster, deed)
    if not spells(signed.spelling, game.ruleset, action):
        text = (
            action.name()
            if isinstance(action, TableAction)
            else format_action(game.ruleset, action)
        )
        raise Refusal(
            SigningReason.UNCLEAR_SPELLING,
            f"A signed action must be plain to any verifier. Send it typed, or as `{text}`.",
        )
