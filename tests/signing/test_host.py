"""The host of a signing table tries every call, with all that it has seen, to see or act for a seat."""

import secrets
from itertools import product

import grpc
import pytest

from tablewright.v1 import errors_pb2
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tablewright.v1.log_pb2 import SENDER_HOST
from tests.server.calls import entries_of, refusal
from tests.signing import messages
from tests.signing.players import Player, create, dealt

SERVICE = pb.DESCRIPTOR.services_by_name["RefereeService"]
ANN, BO, BOT = SEATS = range(3)
KEYS = [messages.key_numbered(number) for number in (1, 2)]
HOSTS_KEY = messages.key_numbered(3)
TABLE = {
    "ruleset": "pepper",
    "player_count": 3,
    "bots": [{"seat": BOT}],
    "players_sign": True,
    "player_keys": [messages.public(KEYS[ANN]), b"", b""],
    "hints": "HINTS_ANY",
}
TOLD = {"legal_actions": True, "story": True, "pictures": True}
INCLUDES = [
    pb.Include(**TOLD),
    pb.Include(sheet_lines=True),
    *[pb.Include(seats=seats, **TOLD) for seats in ([ANN], [BO], [BOT], SEATS)],
]
BLIND_REASONS = {
    *("NOT_PERMITTED", "BAD_TOKEN", "MALFORMED_REQUEST", "AWAITING_PLAYERS", "GAME_RUNNING"),
    *("WRONG_SIGNATURE", "WRONG_PLAYER_KEY", "SEAT_TAKEN", "SEAT_HELD_BY_BOT", "NO_EFFECT"),
    "STALE_STATE",  # If the bot has moved first.
}
"""None of them depends on a card."""


def messages_in(message):
    yield message
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for each in value if field.is_repeated else [value]:
                yield from messages_in(each)


def assert_public(reply):
    for each in messages_in(reply):
        match each.DESCRIPTOR.name:
            case "View":
                assert not each.HasField("seat")
            case "PepperView":
                assert [*each.hand, *each.revealed_hands] == []
            case "Dealt":
                assert not any(hand.cards for hand in each.hands)
            case name:
                assert name not in ("SeatView", "LegalAction", "SitResponse", "OpenState")


class Host:
    """It also has the record of an earlier game between the same keys, and so their signatures."""

    def __init__(self, stub):
        self.stub = stub
        earlier = stub.CreateGame(pb.CreateGameRequest(start_paused=True, **TABLE))
        players = [Player(stub, earlier, seat, KEYS[seat]).sit() for seat in (ANN, BO)]
        for player in players:
            player.reveal()
        players[ANN].apply("resign")
        entries = entries_of(stub, earlier.game_id, earlier.tokens.host)
        self.signed = [each for each in entries if each.HasField("signed")]

        self.creation = pb.CreateGameRequest(request_id=secrets.token_hex(16), **TABLE)
        self.created = stub.CreateGame(self.creation)
        self.id, tokens = self.created.game_id, self.created.tokens
        self.token, self.spectator = tokens.host, tokens.spectator
        self.tokens = [tokens.host, tokens.spectator, *tokens.seats[:BOT], earlier.tokens.host]
        self.tokens += [tokens.host.replace("usher", name) for name in ("host", "player0")]

    def latest(self):
        return self.stub.GetGame(pb.GetGameRequest(game_id=self.id, token=self.spectator)).update

    def history(self, token=None, **include):
        request = pb.WatchGameRequest(game_id=self.id, token=token or self.token, include=include)
        return [reply.update for reply in self.ask(request)]

    def do(self, action, **fields):
        action = Action(text=action) if isinstance(action, str) else action
        state = self.latest().state
        request = pb.ApplyRequest(state=state, token=self.token, action=action, **fields)
        return self.stub.Apply(request).update

    def invite(self, seat):
        request = pb.ReplaceTokenRequest(game_id=self.id, token=self.token, seat=seat)
        self.tokens.append(self.stub.ReplaceToken(request).token)
        return self.tokens[-1]

    def ask(self, request):
        """Its replies, or else its reason. A watch is read as far as the game has come."""
        call = getattr(self.stub, request.DESCRIPTOR.name.removesuffix("Request"))
        try:
            replies = call(request, timeout=60)
            if isinstance(request, pb.WatchGameRequest):
                return [next(replies) for _ in range(self.latest().position + 1)]
            return list(replies) if isinstance(replies, grpc.Call) else [replies]
        except grpc.RpcError as error:
            return refusal(error.result).split()[1]

    def tries(self, method, updates):
        """The requests for a call. A field that is new to this table fails the test."""
        choices = {
            "game_id": [self.id],
            "token": self.tokens,
            "state": [update.state for update in updates],
            "receipt": [None, updates[-1].receipt],
            "include": INCLUDES,
            "seat": [None, *SEATS],
            "spectator": [False, True],
            "action": [Action(text="pass")],
            "level": ["BOT_LEVEL_QUICK", "BOT_LEVEL_STRONG"],
            **dict.fromkeys(["page_size", "page_token", "from_position"], (None,)),
        }
        kind, names = getattr(pb, method.input_type.name), method.input_type.fields_by_name
        for values in product(*[choices[name] for name in names]):
            yield kind(**dict(zip(names, values, strict=True)))

    def deeds(self, updates):
        """Each action for each seat: unsigned, under its own key, and as it was once signed."""
        texts = ["pass", "bid big", "play AS", "resign", "leave", "return"]
        actions = [*(Action(text=text) for text in texts), *(each.action for each in self.signed)]
        old = [b""] * len(texts) + [each.signed.signature for each in self.signed]
        places = updates[-1].roster.places
        for update, seat in product(updates, [None, *SEATS]):
            forger = Player(self.stub, self.created, seat or 0, HOSTS_KEY, self.token)
            for action, signature in zip(actions, old, strict=True):
                if action.text == "leave" and seat in (ANN, BO) and not places[seat].public_key:
                    continue  # It may hand an empty seat to the bot.
                request = {"state": update.state, "seat": seat, "action": action}
                for each in (b"", signature or forger.acting(action, update).signature):
                    yield pb.ApplyRequest(token=self.token, signature=each, **request)
                if update is updates[-1]:
                    yield from (pb.ApplyRequest(token=each, **request) for each in self.tokens[1:])
        for include, text in product(INCLUDES[1:], ["pause", "abort"]):
            request = {"state": updates[-1].state, "action": {"text": text}, "include": include}
            yield pb.ApplyRequest(token=self.token, **request)

    def sittings(self, updates):
        places = updates[-1].roster.places
        for token, seat in product(self.tokens, (ANN, BO)):
            forger = Player(self.stub, self.created, seat, HOSTS_KEY, token)
            forger.update = lambda: updates[-1]
            own = forger.sitting()
            yield forger.claim()
            if "invited1" not in token or places[BO].public_key:  # It may sit in an open seat.
                yield own
            for claim in (b"", own.claim, *(each.signed.signature for each in self.signed)):
                theirs = {"public_key": messages.public(KEYS[seat]), "claim": claim}
                yield pb.SitRequest(game_id=self.id, token=token, **theirs)
                yield pb.SitRequest(
                    game_id=self.id,
                    token=token,
                    cut_hash=self.signed[seat].action.table.sit.cut_hash,
                    signature=self.signed[seat].signed.signature,
                    receipt=updates[0].receipt,
                    **theirs,
                )

    def try_everything(self):
        updates = self.history()
        apart = {
            "CreateGame": self._try_to_create_again,
            "CreateGames": self._try_to_create_a_twin,
            "Sit": self._try_to_sit,
            "Apply": self._try_to_act,
            "ApplyBatch": self._try_to_act_in_batches,
            "ApplyStream": self._try_to_act_in_a_stream,
            "ReplaceToken": self._try_to_replace,
            "ListGames": self._try_to_list,
            "WatchGames": self._try_the_feed,
        }
        for method in SERVICE.methods:
            if method.name in apart:
                apart[method.name](updates)
            else:
                self._try_to_see(method, updates)
            assert self.latest() == updates[-1], method.name

    def _try_to_see(self, method, updates):
        for request in self.tries(method, updates):
            if isinstance(got := self.ask(request), str):
                assert got in BLIND_REASONS, request
                continue
            for reply in got:
                assert_public(reply)
                if isinstance(reply, pb.GetGameResponse):
                    reply.ClearField("seat")  # An invitation is told which seat it is for.
            if "token" in method.input_type.fields_by_name:
                request.token = self.spectator
                assert got == self.ask(request)

    def _try_to_act(self, updates):
        assert {self.ask(each) for each in self.deeds(updates[-1:])} <= BLIND_REASONS

    def _try_to_act_in_batches(self, updates):
        requests = list(self.deeds(updates))
        for start in range(0, len(requests), 1024):
            batch = pb.ApplyBatchRequest(requests=requests[start : start + 1024])
            assert_all_refused(self.stub.ApplyBatch(batch).results, len(batch.requests))

    def _try_to_act_in_a_stream(self, updates):
        requests = [pb.ApplyStreamRequest(request=each) for each in self.deeds(updates[-1:])]
        replies = self.stub.ApplyStream(iter(requests))
        assert_all_refused([each.result for each in replies], len(requests))

    def _try_to_sit(self, updates):
        assert {self.ask(each) for each in self.sittings(updates)} <= BLIND_REASONS

    def _try_to_replace(self, _):
        """What the host's own token can do with a person's seat has tests of its own."""
        for token, seat in [(self.token, BOT), *product(self.tokens[1:], [None, *SEATS])]:
            request = pb.ReplaceTokenRequest(game_id=self.id, token=token, seat=seat)
            assert self.ask(request) in BLIND_REASONS

    def _try_to_create_again(self, _):
        """A repeat gives the first reply again, and cannot turn the signing off."""
        for include in INCLUDES:
            self.creation.include.CopyFrom(include)
            got = self.ask(self.creation)
            if include is INCLUDES[0]:
                assert_public(got[0])
                assert got[0].tokens == self.created.tokens
            else:
                assert got in BLIND_REASONS
        unsigned = TABLE | {"players_sign": False, "player_keys": []}
        request = pb.CreateGameRequest(request_id=self.creation.request_id, **unsigned)
        assert self.ask(request) == "REQUEST_ID_REUSED"

    def _try_to_create_a_twin(self, updates):
        """The same request id gives no second table with the first one's deals."""
        request = pb.CreateGamesRequest(
            requests=[{"ruleset": "pepper", "player_count": 3}] * 2,
            request_id=self.creation.request_id,
            same_deals=True,
        )
        for game in self.stub.CreateGames(request).games:
            assert game.game_id != self.id
            assert game.update.commitment != updates[0].commitment

    def _try_to_list(self, _):
        [reply] = self.ask(pb.ListGamesRequest())
        assert self.id in [game.game_id for game in reply.games]
        assert_public(reply)

    def _try_the_feed(self, _):
        feed = self.stub.WatchGames(pb.WatchGamesRequest(), timeout=60)
        for reply in feed:
            assert_public(reply)
            if reply.game.game_id == self.id:
                break
        feed.cancel()


def assert_all_refused(results, count):
    reasons = [errors_pb2.Reason.Name(each.refusal.reason) for each in results]
    assert len(reasons) == count
    assert {each.removeprefix("REASON_") for each in reasons} <= BLIND_REASONS


@pytest.fixture
def host(replicas):
    return Host(replicas[0].stub)


def players_of(host, replicas):
    return [Player(replicas[1].stub, host.created, seat, KEYS[seat]) for seat in (ANN, BO)]


def deal(host, players):
    """Nothing moves by itself afterwards, since it is a person's turn."""
    for player in players:
        player.reveal()
    watch = host.stub.WatchGame(pb.WatchGameRequest(game_id=host.id, token=host.token), timeout=60)
    update = next(
        each.update for each in watch if each.update.roster.dealt and each.update.turn != BOT
    )
    return players[update.turn]


def test_the_host_gets_only_what_a_spectator_does_and_makes_no_entry(host, replicas):
    ann, bo = players = players_of(host, replicas)
    host.try_everything()
    ann.sit()
    host.try_everything()
    bo.sit()
    host.try_everything()
    deal(host, players)
    assert ann.update().view.pepper.hand
    host.invite(ANN)
    host.try_everything()


def test_what_the_host_may_do_shows_it_no_card(host, replicas):
    players = [each.sit() for each in players_of(host, replicas)]
    deal(host, players)
    for action in ("pause", "resume"):
        update = host.do(action, include=TOLD)
        assert_public(update)
        assert update == host.history(host.spectator, **TOLD)[-1]


def test_no_update_holds_a_signature_a_spelling_or_a_cut(replicas):
    stub = replicas[0].stub
    created = create(stub, player_count=2)
    players = dealt(stub, created)
    turn = players[0].update().turn
    updates = [players[turn].apply("bid 1"), players[turn].apply("leave")]
    updates.append(players[1 - turn].apply("resign"))
    for token in (created.tokens.host, *(each.token for each in players)):
        game = {"game_id": created.game_id, "token": token, "include": {"seats": [0, 1], **TOLD}}
        updates += [reply.update for reply in stub.WatchGame(pb.WatchGameRequest(**game))]
    signed = [each.signed for each in entries_of(stub, created.game_id, created.tokens.host)[1:]]
    hidden = [each.cut for each in players] + [each.signature for each in signed]
    hidden += [each.spelling for each in signed[4:]]
    assert len(hidden) == 2 + 7 + 3
    shown = b"".join(each.SerializeToString() for each in updates)
    assert [each for each in hidden if each in shown or each.hex().encode() in shown] == []


def test_taking_an_open_seat_leaves_entries_of_which_every_seat_is_told(host, replicas):
    ann, bo = players = [each.sit() for each in players_of(host, replicas)]
    deal(host, players)
    before = bo.update()
    thief = Player(host.stub, host.created, BO, HOSTS_KEY, host.invite(BO))
    assert_public(thief.update(**TOLD))
    assert thief.sit().update().view == before.view

    replaced, sat = host.history(ann.token, story=True)[before.position + 1 :]
    assert (replaced.sender, replaced.acting_seat, sat.acting_seat) == (SENDER_HOST, BO, BO)
    assert "even the host, sees that seat's cards" in replaced.story[0].text
    assert sat.table_action.sit.public_key == sat.roster.places[BO].public_key == thief.public_key
    assert refusal(bo.update) == refusal(host.stub.Sit, bo.claim()) == "PERMISSION_DENIED BAD_TOKEN"

    # Giving the seat back hides nothing, and the host's token for it then shows no more.
    bo.invitation = bo.token = host.invite(BO)
    sittings = [each.table_action.sit.public_key for each in host.history(bo.sit().token)]
    assert sittings[before.position + 1 :] == [b"", thief.public_key, b"", bo.public_key]
    assert refusal(thief.update) == refusal(host.stub.Sit, thief.claim())
    assert refusal(thief.update) == "PERMISSION_DENIED BAD_TOKEN"


def test_a_seat_that_the_host_has_held_before_a_player_shows_it_nothing_later(host, replicas):
    ann, bo = players_of(host, replicas)
    thief = Player(host.stub, host.created, BO, HOSTS_KEY).sit()
    bo.invitation = bo.token = host.invite(BO)
    deal(host, [ann.sit(), bo.sit()])
    updates = host.history()
    for update in updates[1:]:
        for action in ("pass", "leave", "resign"):
            assert host.ask(thief.acting(action, update)) == "BAD_TOKEN"
    for update in updates[2:]:
        assert host.ask(pb.GetViewRequest(state=update.state, token=thief.token)) == "BAD_TOKEN"
    assert host.ask(pb.WatchGameRequest(game_id=host.id, token=thief.token)) == "BAD_TOKEN"
    assert host.latest() == updates[-1]


def test_no_seat_changes_hands_between_the_closing_and_the_deal(host, replicas):
    for player in players_of(host, replicas):
        player.sit()
    assert refusal(host.invite, BO) == "FAILED_PRECONDITION ROSTER_CLOSED"
    assert host.latest().position == 2


@pytest.mark.parametrize("step", ["sat", "closed", "dealt"])
def test_a_named_seat_cannot_be_taken_nor_its_player_shut_out(host, replicas, step):
    ann, bo = players = players_of(host, replicas)
    ann.sit()
    if step != "sat":
        bo.sit()
    if step == "dealt":
        deal(host, players)
    roster = host.latest().roster
    for _ in range(2):
        thief = Player(host.stub, host.created, ANN, HOSTS_KEY, host.invite(ANN))
        assert refusal(thief.sit) == "PERMISSION_DENIED WRONG_PLAYER_KEY"
        assert refusal(host.do, "leave", seat=ANN) == "PERMISSION_DENIED NOT_PERMITTED"
    assert host.latest().roster == roster

    # She needs nothing new from the host: her first invitation and her key are enough.
    ann.token = ann.stub.Sit(ann.claim()).token
    if step == "sat":
        bo.sit()
    if step != "dealt":
        deal(host, players)
    assert ann.update().view.pepper.hand
    assert ann.apply("resign").outcome.resigned_seat == ANN
