"""What is wrong at a signing table gets its status, reason and sentence, and changes nothing."""

import secrets

import grpc
import pytest

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tests.server.calls import Table, refusal
from tests.signing import messages
from tests.signing.players import Player, create, dealt, seated

BAD_KEY = "INVALID_ARGUMENT BAD_PLAYER_KEY"
MALFORMED = "INVALID_ARGUMENT MALFORMED_REQUEST"
WRONG_SIGNATURE = "PERMISSION_DENIED WRONG_SIGNATURE"
NOT_PERMITTED = "PERMISSION_DENIED NOT_PERMITTED"
AWAITING = "FAILED_PRECONDITION AWAITING_PLAYERS"
NO_SIGNING = "FAILED_PRECONDITION NO_SIGNING"
STALE = "ABORTED STALE_STATE"

PRIME = 2**255 - 19
BAD_KEYS = [
    (bytes(range(31)), "31 bytes"),
    (bytes(range(33)), "33 bytes"),
    ((1).to_bytes(32, "little"), "weak"),  # The neutral point.
    ((PRIME - 1).to_bytes(32, "little"), "weak"),  # Of order 2.
    (bytes(32), "weak"),  # Of order 4.
    ((PRIME + 1).to_bytes(32, "little"), "weak"),  # The neutral point again, not reduced.
    ((2).to_bytes(32, "little"), "no Ed25519 public key"),  # Off the curve.
]


@pytest.fixture
def stub(replicas):
    return replicas[0].stub


def for_two(stub, ruleset="pepper", **fields):
    return create(stub, ruleset, player_count=2, **fields)


def mover_and_waiter(stub, ruleset="pepper", **fields):
    players = dealt(stub, for_two(stub, ruleset, **fields))
    turn = players[0].update().turn
    return players[turn], players[1 - turn]


def changed(request, **fields):
    """A field that is given as None is cleared."""
    kept = {field.name: value for field, value in request.ListFields()}
    return type(request)(**kept | fields)


def flipped(data):
    return bytes([data[0] ^ 1]) + data[1:]


def call_for(stub, request):
    return getattr(stub, request.DESCRIPTOR.name.removesuffix("Request"))


def assert_refused(stub, request, verdict, words, witness=None):
    """`witness` gives the game's latest update, which must stay as it is."""
    before = witness and witness()
    call = call_for(stub, request).future(request)
    assert (refusal(call.result), words in call.details()) == (verdict, True), call.details()
    assert (witness and witness()) == before


def assert_refuses(player, request, verdict, words):
    assert_refused(player.stub, request, verdict, words, player.update)


def test_a_malformed_or_weak_key_cannot_be_named_or_sit_down(stub):
    player = Player(stub, for_two(stub), 0)
    label = {"room": secrets.token_hex(8)}
    creation = pb.CreateGameRequest(
        ruleset="pepper", player_count=2, players_sign=True, labels=label
    )
    for key, words in BAD_KEYS:
        assert_refused(stub, changed(creation, player_keys=[b"", key]), BAD_KEY, words)
        assert_refused(stub, changed(creation, player_keys=[b"", key]), BAD_KEY, "player_keys[1]")
        assert_refuses(player, changed(player.sitting(), public_key=key), BAD_KEY, words)
    assert_refuses(player, changed(player.sitting(), public_key=None), BAD_KEY, "0 bytes")
    assert not stub.ListGames(pb.ListGamesRequest(labels=label)).games


def test_a_table_that_cannot_be_is_not_created(stub):
    key, label = messages.public(messages.key_numbered(1)), {"room": secrets.token_hex(8)}
    creation = pb.CreateGameRequest(
        ruleset="pepper", player_count=2, players_sign=True, labels=label
    )
    for fields, verdict, words in [
        ({"player_keys": [key]}, BAD_KEY, "each of the 2 seats"),
        ({"player_keys": [b""] * 3}, BAD_KEY, "each of the 2 seats"),
        ({"player_keys": [b"", key], "bots": [{"seat": 1}]}, BAD_KEY, "seat 1 is a bot's"),
        ({"player_keys": [key, b""], "players_sign": False}, NO_SIGNING, "players_sign"),
        ({"bots": [{"seat": 0}, {"seat": 1}]}, "INVALID_ARGUMENT BAD_BOT", "a person's"),
        ({"hints": 9}, MALFORMED, "`hints`"),
    ]:
        assert_refused(stub, changed(creation, **fields), verdict, words)
    assert not stub.ListGames(pb.ListGamesRequest(labels=label)).games


def test_a_spoilt_sitting_takes_no_seat(stub):
    created = for_two(stub)
    player = Player(stub, created, 0)
    good = player.sitting()
    next_seat = Player(stub, created, 1, player.key).sitting()
    next_game = Player(stub, for_two(stub), 0, player.key).sitting()
    stranger = Player(stub, created, 0).sitting()
    short = Player(stub, created, 0, player.key)._sign(
        messages.sitting(player._place(created.update), player.public_key, b"short")
    )
    unknown = changed(good.receipt, position=1)
    for fields, verdict, words in [
        *[
            ({"claim": claim}, WRONG_SIGNATURE, "claim")
            for claim in (None, flipped(good.claim), good.claim[:-1], good.signature)
        ],
        *[
            change
            for other in (next_seat, next_game, stranger)
            for change in [
                ({"claim": other.claim}, WRONG_SIGNATURE, "claim"),
                (
                    {"signature": other.signature, "cut_hash": other.cut_hash},
                    WRONG_SIGNATURE,
                    "seat 0",
                ),
            ]
        ],
        ({"signature": flipped(good.signature)}, WRONG_SIGNATURE, "seat 0"),
        ({"cut_hash": flipped(good.cut_hash)}, WRONG_SIGNATURE, "seat 0"),
        ({"cut_hash": b"short", "signature": short}, MALFORMED, "32 bytes"),
        *[({name: None}, MALFORMED, f"`{name}`") for name in ("cut_hash", "receipt", "signature")],
        ({"receipt": next_game.receipt}, MALFORMED, "not one of this game's"),
        ({"receipt": unknown}, "DATA_LOSS LOG_LOST_ENTRIES", "position 1"),
        ({"token": next_game.token}, "PERMISSION_DENIED BAD_TOKEN", "token"),
        ({"token": created.tokens.host}, NOT_PERMITTED, "invitation"),
        ({"token": created.tokens.spectator}, NOT_PERMITTED, "invitation"),
    ]:
        assert_refuses(player, changed(good, **fields), verdict, words)
    assert_refuses(player, player.claim(), "PERMISSION_DENIED WRONG_PLAYER_KEY", "does not sit")
    assert player.sit().update().position == 1


def test_a_seat_takes_only_its_named_key_or_the_first_to_come(stub):
    named = messages.public(messages.key_numbered(1))
    created = for_two(stub, player_keys=[named, b""])
    first = Player(stub, created, 1).sit()
    wrong, second = (Player(stub, created, seat).sitting() for seat in (0, 1))
    assert_refuses(first, wrong, "PERMISSION_DENIED WRONG_PLAYER_KEY", "kept for another")
    assert_refuses(first, second, "FAILED_PRECONDITION SEAT_TAKEN", "Another key")


def test_a_cut_is_taken_once_in_its_time_and_only_as_it_was_promised(stub):
    created = for_two(stub)
    ann = Player(stub, created, 0).sit()
    early = ann.cutting()
    assert_refuses(ann, early, AWAITING, "while a seat is empty")
    bo = Player(stub, created, 1).sit()
    # It is signed with a roster that lacks Bo, so its entry would fail the audit.
    assert_refuses(ann, early, STALE, "state")

    good, promised = ann.cutting(), ann.cut
    for ann.cut in (flipped(promised), promised[:-1], b"", bo.cut):
        assert_refuses(ann, ann.cutting(), "INVALID_ARGUMENT CUT_MISMATCH", "has promised")
    ann.cut = promised
    other_roster = ann.update()
    other_roster.roster.places[1].cut_hash = bytes(32)
    assert_refuses(ann, ann.cutting(other_roster), WRONG_SIGNATURE, "seat 0")
    assert_refuses(ann, changed(good, token=bo.token), WRONG_SIGNATURE, "seat 1")
    assert_refuses(ann, changed(good, token=ann.invitation), NOT_PERMITTED, "invitation")
    unsigned = changed(good, signature=None)
    assert_refuses(ann, unsigned, "PERMISSION_DENIED UNSIGNED_ACTION", "no signature")

    for player in (ann, bo):  # Bo's cut deals.
        player.reveal()
        assert_refuses(ann, ann.cutting(), "FAILED_PRECONDITION NO_EFFECT", "No cut is due")


def test_a_move_needs_its_seats_signature_of_that_move_at_that_place(stub):
    mover, waiter = mover_and_waiter(stub)
    good, update = mover.acting("pass"), mover.update()
    for action in ("pass", "resign", "leave"):
        unsigned = changed(good, action=Action(text=action), signature=None)
        assert_refuses(mover, unsigned, "PERMISSION_DENIED UNSIGNED_ACTION", "no signature")

    next_game = for_two(stub)
    twins = [Player(stub, next_game, each.seat, each.key).sit() for each in (mover, waiter)]
    for twin in twins:
        twin.reveal()
    typed = stub.CheckAction(
        pb.CheckActionRequest(state=update.state, token=mover.token, action=good.action)
    ).legal_action.action
    for signature in (
        flipped(good.signature),
        good.signature[:-1],
        good.signature + b"\0",
        bytes(64),
        mover.acting("bid big").signature,
        mover.acting(typed).signature,
        waiter.acting("pass").signature,
        twins[0].acting("pass").signature,
        update.receipt.signature,
    ):
        words = f"seat {mover.seat} has not signed this"
        assert_refuses(mover, changed(good, signature=signature), WRONG_SIGNATURE, words)
    assert_refuses(mover, waiter.acting("pass"), "FAILED_PRECONDITION NOT_YOUR_TURN", "turn")
    assert stub.Apply(good).update.position == update.position + 1


def test_batches_and_streams_check_signatures_too(stub):
    mover, _ = mover_and_waiter(stub)
    good, before = mover.acting("pass"), mover.update()
    spoilt = [changed(good, signature=None), changed(good, signature=flipped(good.signature))]
    stream = stub.ApplyStream(pb.ApplyStreamRequest(request=each) for each in spoilt)
    results = list(stub.ApplyBatch(pb.ApplyBatchRequest(requests=spoilt)).results)
    assert results == [reply.result for reply in stream]
    assert [each.refusal.message for each in results] == [
        stub.Apply.future(each).details() for each in spoilt
    ]
    assert mover.update() == before


def test_a_spelling_that_a_verifier_could_not_read_is_refused_with_one_that_it_could(stub):
    mover, waiter = mover_and_waiter(stub)
    with_unknown_field = Action.FromString(Action(text="pass").SerializeToString() + b"\xf8\x7f\1")
    for action, plain in [
        ("PASS", "pass"),
        (" pass", "pass"),
        ("bid  3", "bid 3"),
        ("Resign", "resign"),
        ("Leave", "leave"),
        (with_unknown_field, "pass"),
    ]:
        unclear = "INVALID_ARGUMENT UNCLEAR_SPELLING"
        assert_refuses(mover, mover.acting(action), unclear, f"`{plain}`")
    waiter.apply("leave")  # The bot would move for the mover, at any moment.
    assert_refuses(waiter, waiter.acting("Return"), unclear, "`return`")


def test_a_signature_serves_once_and_only_while_its_position_is_the_latest(stub):
    mover, waiter = mover_and_waiter(stub)
    bid, other_bid, too_soon = mover.acting("bid 1"), mover.acting("bid 2"), waiter.acting("pass")
    stub.Apply(bid)
    assert_refuses(mover, other_bid, STALE, "state")
    assert_refuses(mover, too_soon, STALE, "state")
    assert_refuses(
        mover, changed(too_soon, state=mover.update().state), WRONG_SIGNATURE, "position"
    )

    leave, resignation = changed(mover.acting("leave"), request_id="first"), mover.acting("resign")
    stub.Apply(leave)
    mover.apply("return")
    assert_refuses(mover, changed(leave, request_id="second"), STALE, "state")
    assert_refuses(mover, changed(leave, state=mover.update().state), WRONG_SIGNATURE, "position")
    assert_refuses(mover, resignation, STALE, "state")


def test_nothing_is_played_before_the_deal_or_on_a_state_from_then(stub):
    players = seated(stub, for_two(stub, hints="HINTS_ANY"))
    players[0].reveal()
    moves = [player.acting(action) for player in players for action in ("pass", "resign")]
    for move in moves:
        assert_refuses(players[0], move, AWAITING, "Nothing is dealt")
    seat = {"state": moves[0].state, "token": moves[0].token}
    players[1].reveal()
    for move in moves:
        assert_refuses(players[0], move, STALE, "state")
    for question in (
        pb.SuggestActionRequest(**seat),
        pb.CheckActionRequest(action={"text": "pass"}, **seat),
    ):
        assert_refuses(players[0], question, AWAITING, "Nothing is dealt")
    assert not stub.ListLegalActions(pb.ListLegalActionsRequest(**seat)).legal_actions.actions


@pytest.mark.parametrize(
    ("players_sign", "hints", "given"),
    [
        (True, None, []),
        (True, "HINTS_NONE", []),
        (True, "HINTS_QUICK", ["QUICK"]),
        (True, "HINTS_ANY", ["QUICK", "STRONG"]),
        (False, "HINTS_NONE", []),
        (False, "HINTS_QUICK", ["QUICK"]),
    ],
)
def test_a_table_gives_only_the_hints_that_it_was_made_with(replicas, players_sign, hints, given):
    stub = replicas[0].stub
    if players_sign:
        mover, _ = mover_and_waiter(stub, hints=hints)
        latest, tokens = mover.update, [mover.token]
    else:
        table = Table(replicas[0], hints=hints)
        latest, tokens = table.latest, [table.mover, table.tokens.host]
    for token in tokens:
        for level, bot in [("UNSPECIFIED", "QUICK"), ("QUICK", "QUICK"), ("STRONG", "STRONG")]:
            request = pb.SuggestActionRequest(
                state=latest().state, token=token, level=f"BOT_LEVEL_{level}"
            )
            if bot in given:
                assert replicas[1].stub.SuggestAction(request).text
            else:
                words = "only the quick" if given else "no hints"
                assert_refused(stub, request, "PERMISSION_DENIED HINT_FORBIDDEN", words, latest)


def test_a_table_that_does_not_sign_takes_no_sitting_cut_or_signature(replicas, stub):
    table = Table(replicas[0])
    player = Player(stub, table.created, table.update.turn)
    cut = player.cutting()
    for request in (
        player.sitting(),
        player.claim(),
        player.acting("pass"),
        player.acting("leave"),
        cut,
        changed(cut, signature=None),
    ):
        assert_refuses(player, request, NO_SIGNING, "do not sit down or sign")
    by_host = changed(player.acting("pass"), token=table.tokens.host)
    assert_refuses(player, by_host, NOT_PERMITTED, "Only a seat signs")
    sitting = table.request(Action(table={"sit": {}}))
    assert_refuses(player, sitting, NOT_PERMITTED, "call Sit")


def test_an_open_game_takes_nothing_of_signing(replicas, stub):
    refereed_only, key = "INVALID_ARGUMENT REFEREED_GAMES_ONLY", messages.key_numbered(1)
    for fields in (
        {"players_sign": True},
        {"player_keys": [messages.public(key), b"", b"", b""]},
        {"hints": "HINTS_NONE"},
    ):
        creation = pb.CreateGameRequest(ruleset="pepper", open={}, **fields)
        assert_refused(stub, creation, refereed_only, "refereed")
    table = Table(replicas[0], open={})
    requests = [
        table.request("pass", signature=bytes(64)),
        table.request("pass", signature=bytes(64), note="n" * 5000),  # Read in another process.
        table.request(Action(table={"cut": {"cut": bytes(32)}})),
        table.request(Action(table={"sit": {}})),
    ]
    for request in requests:
        assert_refused(stub, request, refereed_only, "refereed")
    stateless = [changed(each, state=None) for each in requests]
    batch = pb.ApplyBatchRequest(requests=requests + stateless, state=table.state.open)
    assert all("refereed" in each.refusal.message for each in stub.ApplyBatch(batch).results)


def test_a_repeat_gives_the_same_result_on_either_replica_however_late(replicas, stub):
    created, done = for_two(stub), []

    def twice(request):
        first, second = (call_for(each.stub, request)(request) for each in replicas)
        assert first == second
        done.append((request, first))
        return first

    players = [Player(stub, created, seat) for seat in (0, 1)]
    for player in players:
        player.token = twice(player.sitting()).token
    for player in players:
        update = twice(player.cutting()).update
    for bid in ("bid 1", "bid 2"):
        update = twice(players[update.turn].acting(bid)).update
    twice(players[update.turn].acting("resign"))
    assert [call_for(stub, request)(request) for request, _ in done] == [reply for _, reply in done]
    assert players[0].update().position == 7


def at_once(replicas, requests):
    """Each request goes to a replica of its own."""
    pairs = zip(replicas, requests, strict=True)
    return [call_for(each.stub, request).future(request) for each, request in pairs]


def test_of_two_keys_that_race_for_one_invitation_just_one_sits(replicas, stub):
    for _ in range(10):
        created = for_two(stub)
        rivals = [Player(stub, created, 0) for _ in replicas]
        calls = at_once(replicas, [each.sitting() for each in rivals])
        [won] = [index for index, call in enumerate(calls) if call.code() is grpc.StatusCode.OK]
        assert refusal(calls[1 - won].result) == "FAILED_PRECONDITION SEAT_TAKEN"
        update = rivals[won].update()
        assert (update.position, update.roster.places[0].public_key) == (1, rivals[won].public_key)


def test_one_sitting_sent_twice_at_once_and_the_last_cuts_at_once_are_settled_once(replicas, stub):
    for _ in range(10):
        created = for_two(stub)
        players = [Player(stub, created, seat) for seat in (0, 1)]
        sitting = players[0].sitting()
        assert len({call.result().token for call in at_once(replicas, [sitting] * 2)}) == 1
        players[0].token = stub.Sit(sitting).token
        players[1].sit()
        calls = at_once(replicas, [each.cutting() for each in players])
        updates = sorted((call.result().update for call in calls), key=lambda each: each.position)
        told = [(each.position, each.roster.dealt, len(each.events)) for each in updates]
        assert told == [(3, False, 0), (4, True, 1)]
        assert players[0].update().receipt == updates[1].receipt
