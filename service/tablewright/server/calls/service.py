"""The calls of `RefereeService` that take one request. Each returns its encoded reply."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Any

from google.protobuf.message import Message

from tablewright.engine.actions import read_action
from tablewright.engine.advice import read_level, write_checked
from tablewright.engine.game import Game
from tablewright.engine.open_state import read_state
from tablewright.engine.rulesets import latest_rulesets
from tablewright.games.refusal import Reason, Refusal
from tablewright.log.values import StoredGame
from tablewright.match.hints import check_hint
from tablewright.record import json_lines
from tablewright.record.chain import signed_message, verifies
from tablewright.referee.keys.roles import HOST, SPECTATOR, Role, seat_role
from tablewright.referee.keys.sealing import OtherLog
from tablewright.referee.pacing import Pace
from tablewright.referee.reading.shared_work import SharedWork
from tablewright.referee.reasons import ServiceReason, entry_lost, round_running
from tablewright.referee.running.referee import Referee
from tablewright.referee.running.sitting import check_sitting, sit
from tablewright.referee.signed_match import SignedMatch
from tablewright.server.calls import costly_work, limits
from tablewright.server.calls.deeds import requested_deed
from tablewright.server.calls.limits import LARGE_REQUEST_BYTES
from tablewright.server.calls.methods import CallInfo, Replies
from tablewright.server.calls.offloading import Offloader
from tablewright.server.calls.open_games import Draft, apply_open, view_open
from tablewright.server.calls.proving import first_leaf, first_line
from tablewright.server.calls.tellers import Tellers
from tablewright.server.calls.updates import (
    NO_EXTRAS,
    Extras,
    legal_actions_field,
    read_extras,
    write_sealed_update,
)
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import OpenState, Setup, State
from tablewright.v1.log_pb2 import PublicKey, Receipt
from tablewright.v1.table_pb2 import BOT_LEVEL_QUICK, BOT_LEVEL_STRONG
from tablewright.wire import writers


class Service:
    def __init__(self, referee: Referee | None, offloader: Offloader) -> None:
        self._referee = referee
        self.offloader = offloader
        self.pacer = offloader.pacer
        self._guests_reads: SharedWork[dict[str, bytes]] = SharedWork()
        self.tellers = Tellers()

    @property
    def referee(self) -> Referee:
        if self._referee is None:
            raise Refusal(
                ServiceReason.OPEN_GAMES_ONLY, "This server has no log: it serves open games only."
            )
        return self._referee

    async def list_rulesets(self, request: pb.ListRulesetsRequest, call: CallInfo) -> bytes:
        reply = pb.ListRulesetsResponse()
        for ruleset in latest_rulesets().values():
            listed = reply.rulesets.add(
                name=ruleset.name,
                title=ruleset.title,
                rules_version=ruleset.version,
                player_counts=ruleset.player_counts,
                default_player_count=ruleset.default_player_count,
                how_to_play=ruleset.how_to_play,
                bot_levels=[BOT_LEVEL_QUICK],
            )
            if ruleset.advisor.can_sample():
                listed.bot_levels.append(BOT_LEVEL_STRONG)
            for rule in ruleset.table_rules:
                listed.table_rules.add(
                    name=rule.name, default_value=rule.default, description=rule.description
                )
        return reply.SerializeToString()

    async def sit(self, request: pb.SitRequest, call: CallInfo) -> bytes:
        stored, role = await self.find(request.game_id, request.token, call)
        setup, head = await self.referee.reader.latest(stored)
        if request.HasField("receipt"):
            await self.check_receipt(request.receipt, head, call)
        sitting = check_sitting(head, role, request)
        needs_leaf = setup.event and not head.is_over()
        leaf = await first_leaf(self.referee, stored) if needs_leaf else None
        token = await sit(self.referee, stored, head, sitting)
        return pb.SitResponse(token=token, first_leaf=leaf).SerializeToString()

    async def apply(
        self, request: pb.ApplyRequest, call: CallInfo, pace: Pace | None = None
    ) -> bytes:
        """`pace` is for a move that is one of many, whose replies would all be written at once."""
        state = request.state
        if state.HasField("open"):
            if call.size > LARGE_REQUEST_BYTES:
                return writers.apply_response(
                    update=await self.elsewhere(costly_work.move, request)
                )
            draft = apply_open(request.SerializeToString())
            assert draft is not None
            update = draft.update if draft.to_list is None else await self.complete(draft)
            return writers.apply_response(update=update)
        signed, role = await self._unseal(state, request.token, call)
        role.check_current(signed.match)
        deed, extras = requested_deed(request, signed, role), NO_EXTRAS
        if request.HasField("include"):
            extras = read_extras(request.include, signed.match, role)
            if extras.legal_actions:
                self.offloader.admit_move(signed.match.game)
        request_id = "" if deed.is_move() else request.request_id
        limits.check_length("The request id", request_id, limits.MAX_REQUEST_ID)
        if request.HasField("receipt"):
            await self.check_receipt(request.receipt, signed, call)
        if extras.needs_teller():  # It may read the log, and so must fail before the move is in it.
            await self.tellers.of(signed, self.referee.reader)
        if pace is None:
            self.pacer.last_move = call.started
        signed = await self.referee.apply(signed, deed, role, request_id)
        if pace is not None:
            await pace.step()
        update = await self.sealed_update(signed, role, extras, call, after_move=True)
        return writers.apply_response(update=update)

    async def complete(self, draft: Draft) -> bytes:
        if draft.to_list is None:
            return draft.update
        return draft.update + legal_actions_field(await self.offloader.legal_actions(draft.to_list))

    async def get_view(self, request: pb.GetViewRequest, call: CallInfo) -> bytes:
        if request.state.HasField("open"):
            if call.size > LARGE_REQUEST_BYTES:
                return _view_reply(await self.elsewhere(costly_work.view, request))
            return _view_reply(await self.complete(view_open(request)))
        signed, role = await self._unseal(request.state, request.token, call)
        role = await self.admit(role, signed, is_public=request.spectator)
        await self.referee.check_host(signed, role)
        extras = read_extras(request.include, signed.match, role)
        viewer = role.without_seat(signed.match) if request.spectator else role
        update = await self.sealed_update(signed, viewer, extras, None)
        return _view_reply(update, self.now_ms_for(signed))

    async def list_legal_actions(
        self, request: pb.ListLegalActionsRequest, call: CallInfo
    ) -> bytes:
        game, seat, proof = await self._open_for_seat(request, call)
        page = b""
        if game.turn() is not None and seat in (None, game.turn()):
            page = await self.offloader.legal_actions(game, request.page_size, request.page_token)
        rest = pb.ListLegalActionsResponse(**proof).SerializeToString()
        return writers.list_legal_actions_response(legal_actions=page) + rest

    async def check_action(self, request: pb.CheckActionRequest, call: CallInfo) -> bytes:
        game, seat, proof = await self._open_for_seat(request, call)
        action = read_action(game.ruleset, request.action)
        checked = pb.LegalAction.FromString(write_checked(game, seat, action))
        return pb.CheckActionResponse(legal_action=checked, **proof).SerializeToString()

    async def suggest_action(self, request: pb.SuggestActionRequest, call: CallInfo) -> bytes:
        game, seat, proof = await self._open_for_seat(request, call)
        game.check_turn(seat)
        suggestion = await self.offloader.suggestion(game, read_level(request.level))
        return suggestion + pb.SuggestActionResponse(**proof).SerializeToString()

    async def get_game(self, request: pb.GetGameRequest, call: CallInfo) -> bytes:
        stored, role = await self.find(request.game_id, request.token, call)
        setup, signed = await self.referee.reader.latest(stored)
        role = await self.admit(role, signed, setup)
        if request.HasField("receipt"):
            await self.check_receipt(request.receipt, signed, call)
        extras = read_extras(request.include, signed.match, role)
        update = await self.sealed_update(signed, role, extras, call)
        return pb.GetGameResponse(
            update=pb.Update.FromString(update),
            setup=setup,
            sides=signed.match.game.sides(),
            now_ms=self.now_ms_for(signed),
            seat=role.place,
        ).SerializeToString(deterministic=True)

    async def replace_token(self, request: pb.ReplaceTokenRequest, call: CallInfo) -> bytes:
        stored, role = await self.find(request.game_id, request.token, call)
        if not role.is_host:
            raise Refusal(ServiceReason.NOT_PERMITTED, "Only the host replaces a token.")
        holder = _requested_holder(request)
        if holder.is_host:
            limits.check_secret_request_id(request.request_id)
        limits.check_length("The request id", request.request_id, limits.MAX_REQUEST_ID)
        token = await self.referee.replace_token(stored, role, holder, request.request_id)
        return pb.ReplaceTokenResponse(token=token).SerializeToString()

    async def get_record(
        self, request: pb.GetRecordRequest, call: CallInfo, replies: Replies
    ) -> None:
        stored, role = await self.find(request.game_id, request.token, call)
        reader, game_id = self.referee.reader, stored.game_id
        setup, signed = await reader.latest(stored)
        if signed.is_over() and signed.match.in_round:
            if running := await reader.running_in_round(setup):
                raise round_running(running)
            role = role.after_round()
        role.check_current(signed.match)
        if not signed.is_over():
            raise Refusal(
                ServiceReason.GAME_RUNNING, "The record shows every card, so it waits for the end."
            )
        # A snapshot vouches for a position, not for the rows that are stored before it.
        await reader.replayed(stored, signed.position)
        header = await first_line(self.referee, stored, signed)
        await replies.write(_chunk(header, **_proof(signed)))
        async with aclosing(reader.pages(game_id, signed.position + 1)) as pages:
            async for links in pages:
                await replies.write(_chunk(b"".join(map(json_lines.entry_line, links))))
        await replies.write(_chunk(json_lines.LAST_LINE))

    async def get_public_keys(self, request: pb.GetPublicKeysRequest, call: CallInfo) -> bytes:
        # Anyone may ask as a guest, so guests share a read, and cannot take every thread.
        read = self._public_keys
        keys = await (self._guests_reads.run(None, read) if call.is_guest else read())
        return pb.GetPublicKeysResponse(
            keys=[PublicKey(key_id=key_id, public_key=keys[key_id]) for key_id in sorted(keys)]
        ).SerializeToString()

    async def _public_keys(self) -> dict[str, bytes]:
        if self._referee is None:
            return {}
        return await asyncio.to_thread(self._referee.store.public_keys)

    async def elsewhere(self, work: Callable[[bytes], bytes], message: Message) -> bytes:
        """Work on a large request, or on a part of one, in another process."""
        return await self.offloader.large_requests.run(work, message.SerializeToString())

    def now_ms_for(self, signed: SignedMatch) -> int:
        """0 unless a clock runs, so that any other reply is the same whenever it is asked for."""
        match = signed.match
        if match.deadline_ms() is None:
            return 0
        return match.time_for_next(self.referee.timekeeper.now_ms())

    async def check_receipt(self, receipt: Receipt, known: SignedMatch, call: CallInfo) -> None:
        """Refuse a caller that has seen an entry which the log lacks. `known` is any position."""
        game_id, position, digest = receipt.game_id, receipt.position, receipt.digest
        if game_id != known.game_id or position < 0:
            raise Refusal(Reason.MALFORMED_REQUEST, "The receipt is not one of this game's.")
        is_known = (position, digest) == (known.position, known.digest)
        if is_known or await self.referee.reader.holds(game_id, position, digest):
            return
        key = self.referee.keyring.public_keys().get(receipt.key_id, b"")
        if not verifies(key, receipt.signature, signed_message(game_id, position, digest)):
            call.logged_as = "UNSIGNED_RECEIPT"  # It proves no loss to the operator.
        raise entry_lost(position)

    async def unseal(self, state: State) -> SignedMatch:
        sealed = state.sealed
        if not sealed:
            raise Refusal(Reason.MALFORMED_REQUEST, "The state is missing. Send the last reply's.")
        try:
            return self.referee.unseal(sealed)
        except OtherLog:
            await asyncio.to_thread(self.referee.store.check)
            raise

    async def admit(
        self,
        role: Role,
        signed: SignedMatch,
        setup: Setup | None = None,
        *,
        is_public: bool = False,
    ) -> Role:
        """For a call that only reads. The log is asked about a round only if that could change the reply."""
        match = signed.match
        may_matter = signed.is_over() or is_public or role.is_told_only_scores(match)
        if match.in_round and may_matter:
            reader = self.referee.reader
            if not await reader.running_in_round(setup or await reader.setup_of(signed.game_id)):
                role = role.after_round()
        role.check_current(match)
        return role

    async def _unseal(self, state: State, token: str, call: CallInfo) -> tuple[SignedMatch, Role]:
        """Whether the token has been replaced is for the caller to check."""
        signed = call.unsealed or await self.unseal(state)
        call.game_id = signed.game_id
        return signed, self.referee.role(signed.game_id, token)

    async def _open_for_seat(
        self,
        request: pb.ListLegalActionsRequest | pb.CheckActionRequest | pb.SuggestActionRequest,
        call: CallInfo,
    ) -> tuple[Game, int | None, dict[str, Any]]:
        if request.state.HasField("open"):
            state = request.state.open
            if call.size > LARGE_REQUEST_BYTES:
                state = OpenState.FromString(
                    await self.elsewhere(costly_work.without_script, state)
                )
            game, role, proof = read_state(state), HOST, {}
        else:
            signed, role = await self._unseal(request.state, request.token, call)
            role.check_current(signed.match)
            await self.referee.check_host(signed, role)
            game, proof = signed.match.game, _proof(signed)
            if isinstance(request, pb.SuggestActionRequest):
                check_hint(signed.match.hints, read_level(request.level))
        seat = role.seat_to_advise(request.seat if request.HasField("seat") else None)
        if seat is not None:
            game.check_seat(seat)
        return game, seat, proof

    async def find(self, game_id: str, token: str, call: CallInfo) -> tuple[StoredGame, Role]:
        """Whether the token has been replaced is for the caller to check, at the head."""
        stored = await self.referee.reader.find_in_turn(game_id)
        call.game_id = game_id
        return stored, self.referee.role(game_id, token)

    async def sealed_update(
        self,
        signed: SignedMatch,
        role: Role,
        extras: Extras,
        call: CallInfo | None,
        *,
        after_move: bool = False,
        sealed: bytes = b"",
    ) -> bytes:
        """`call` is given if the caller may not have this state yet, and cannot play on without it.

        Then what a plug-in fails to give is left out, and its fault is only noted for the operator.
        """
        game = signed.match.game
        faults: list[Refusal] | None = None if call is None else []
        sealed = sealed or self.referee.seal(signed)
        teller = (
            await self.tellers.of(signed, self.referee.reader) if extras.needs_teller() else None
        )
        update = write_sealed_update(sealed, signed, role, extras, faults, teller)
        while teller is not None and teller.faults:
            _, fault = teller.faults.popitem()
            if faults is not None:
                faults.append(fault)
        if extras.legal_actions and (turn := game.turn()) is not None and role.may_see(turn):
            offloader = self.offloader
            listing = offloader.legal_actions_after_move if after_move else offloader.legal_actions
            try:
                update += legal_actions_field(await listing(game))
            except Refusal as refusal:
                if faults is None or refusal.reason is not Reason.PLUGIN_FAULT:
                    raise
                faults.append(refusal)
        if faults and call is not None:
            call.plugin_fault = faults[0]
        return update


def _requested_holder(request: pb.ReplaceTokenRequest) -> Role:
    if not request.HasField("seat"):
        return HOST if request.host else SPECTATOR
    if request.host:
        raise Refusal(Reason.MALFORMED_REQUEST, "Give `seat` or `host`, and not both.")
    return seat_role(request.seat)


def _view_reply(update: bytes, now_ms: int = 0) -> bytes:
    reply = pb.GetViewResponse(update=pb.Update.FromString(update), now_ms=now_ms)
    return reply.SerializeToString(deterministic=True)


def _chunk(chunk: bytes, **proof: Any) -> bytes:
    return pb.GetRecordResponse(chunk=chunk, **proof).SerializeToString()


def _proof(signed: SignedMatch) -> dict[str, Any]:
    """The fields that tie a reply to the log."""
    receipt = Receipt.FromString(signed.write_receipt())
    return {"commitment": signed.match.game.chance.commitment(), "receipt": receipt}
