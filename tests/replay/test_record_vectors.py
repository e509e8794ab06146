"""The vectors of docs/records.md, against a second implementation of that page and against ours."""

import json
import re
import struct
from base64 import b64decode
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tablewright.engine.actions import parse_action
from tablewright.engine.chance import ByDeal, ByMove
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.cards import card_names, cards_in
from tablewright.games.refusal import Refusal
from tablewright.games.stream import Stream
from tablewright.match.deeds import BY_CLOCK, Deed
from tablewright.match.table_actions import read_any_action
from tablewright.record.entries import match_from
from tablewright.v1.game_pb2 import Action, Setup
from tablewright.v1.log_pb2 import Entry, Sender
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.sources.picking import pick_game

PAGE = (Path(__file__).parents[2] / "docs/records.md").read_text(encoding="utf-8")
SEED = bytes(range(32))
BY_DEAL = b"tablewright/v2/chance"
VALUES = dict(re.findall(r"^\| ([^|]+) \| `([0-9a-f]{64,})` \|$", PAGE, re.MULTILINE))
KEYS, RECEIPT, _ = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
[RECORD] = re.findall(r"```jsonl\n(.*?)```", PAGE, re.DOTALL)


def block(position, index, label=b"tablewright/v1/chance"):
    counters = struct.pack(">II", position, index)
    return sha256(label + bytes([len(SEED)]) + SEED + counters).digest()


def words(position, *label):
    for index in count():
        yield from struct.unpack(">8I", block(position, index, *label))


def below(stream, bound):
    return next(word for word in stream if word < 2**32 - 2**32 % bound) % bound


def deal(players, position, previous_dealer, *label):
    stream = words(position, *label)
    dealer = below(stream, players) if position == 0 else (previous_dealer + 1) % players
    in_order = [rank + suit for suit in "CDHS" for rank in "9TJQKA"]
    pack, holders = in_order.copy(), {}
    a_round = [(dealer + 1 + step) % players for step in range(players)] + [None] * (players == 2)
    while pack:
        for seat in a_round:
            holders[pack.pop(below(stream, len(pack)))] = seat
    return dealer, [" ".join(c for c in in_order if holders[c] == seat) for seat in range(players)]


def test_the_commitment_and_the_blocks_are_as_published():
    assert sha256(b"tablewright/v1/commitment" + SEED).hexdigest() == VALUES["commitment"]
    for position, index in [(0, 0), (0, 1), (31, 0)]:
        assert block(position, index).hex() == VALUES[f"`p` {position}, block {index}"]
    for deals, index in [(0, 0), (0, 1), (1, 0)]:
        assert block(deals, index, BY_DEAL).hex() == VALUES[f"`d` {deals}, block {index}"]


def test_bounded_numbers_are_as_published():
    rows = re.findall(r"^\| (\d+) \| `below\((\d+)\)` \| ([\d ]+) \|$", PAGE, re.MULTILINE)
    assert len(rows) == 3
    for position, bound, results in rows:
        published = [int(result) for result in results.split()]
        theirs, ours = words(int(position)), Stream(SEED, int(position))
        assert [below(theirs, int(bound)) for _ in published] == published
        assert [ours.below(int(bound)) for _ in published] == published


def test_peppers_deals_are_as_published():
    rows = re.findall(r"^\| (\d) \| (\d) \| (\d) \| (`.*`) \|$", PAGE, re.MULTILINE)
    assert len(rows) == 4
    dealer = None
    for players, position, published_dealer, hands in rows:
        published = int(published_dealer), re.findall("`(.+?)`", hands)
        assert deal(int(players), int(position), dealer) == published
        dealer = published[0]

        game = new_game(find_ruleset("pepper"), int(players), [], {})
        game.chance = ByMove(SEED)
        game.settle([])
        for _ in range(int(position)):
            game.apply(None, game.ruleset.notation.parse_action("pass", []))
        ours = [card_names(cards_in(hand)) for hand in game.table.hands]
        assert (game.table.dealer, ours) == published


@pytest.mark.parametrize("auction", [["pass"] * 4, ["bid 1", "bid 2", "pass", "pass", "pass"]])
def test_peppers_deals_by_deal_are_as_published_whatever_the_auction(auction):
    rows = re.findall(r"^\| `d` (\d) \| (\d) \| (`.*`) \|$", PAGE, re.MULTILINE)
    assert len(rows) == 3
    game, dealer = new_game(find_ruleset("pepper"), 4, [], {}), None
    game.chance = ByDeal(SEED)
    game.settle([])
    for deals, published_dealer, hands in rows:
        published = int(published_dealer), re.findall("`(.+?)`", hands)
        assert deal(4, int(deals), dealer, BY_DEAL) == published
        dealer = published[0]
        ours = [card_names(cards_in(hand)) for hand in game.table.hands]
        assert (game.table.dealer, ours) == published
        for text in auction:
            game.apply(None, parse_action(game.ruleset, text))
        while game.table.hand_number == int(deals) + 1:
            game.apply(None, game.legal_actions()[0])


def test_the_published_clocks_are_those_of_a_match():
    pattern = r"^\| (\d+) \| `(\w+)` \|(.*)\| `(.*)` \| (\d+) \| (.*) \|(.*)\|$"
    rows = re.findall(pattern, PAGE, re.MULTILINE)
    assert len(rows) == 10
    game = new_game(find_ruleset("pepper"), 2, [], {})
    game.chance = ByMove(SEED)
    match = match_from(
        Setup(clock={"move_ms": 1000, "bank_ms": 5000, "increment_ms": 200}), game, 0
    )
    for time_ms, sender, seat, text, *published in rows:
        verb, *times = text.split()
        is_move = verb in game.ruleset.notation.action_verbs
        table = {verb: {"time_ms": int(times[0])} if times and not is_move else {}}
        action = read_any_action(
            game.ruleset, Action(text=text) if is_move else Action(table=table)
        )
        deed = Deed(
            Sender.Value(f"SENDER_{sender}"), int(seat) if seat.strip() else None, action, ""
        )
        if is_move and deed.sender == BY_CLOCK:
            with pytest.raises(Refusal, match="with 1 ms left"):
                match.after(deed, int(time_ms) - 1)
        match = match.after(deed, int(time_ms))
        ours = [[match.clock.spent_ms], match.clock.banks, match.seating.away]
        assert ours == [[int(word) for word in cell.split()] for cell in published], time_ms


def test_the_published_record_is_hashed_and_signed_as_the_page_says():
    header, *lines, _ = map(json.loads, RECORD.splitlines())
    private_key = Ed25519PrivateKey.from_private_bytes(b"\x01" * 32)
    public_key = private_key.public_key().public_bytes_raw()
    [key] = header["keys"]
    assert b64decode(key["public_key"]) == public_key
    assert key["key_id"] == sha256(public_key).digest()[:8].hex()

    found, previous_hash = {}, b""
    for position, line in enumerate(lines):
        entry, signature = b64decode(line["entry"]), b64decode(line["signature"])
        digest = sha256(entry).digest()
        message = f"tablewright/v1/entry{header['game_id']}".encode()
        message += struct.pack(">I", position) + digest
        assert private_key.sign(message) == signature
        assert Entry.FromString(entry).previous_hash == previous_hash
        previous_hash = sha256(entry + signature).digest()
        for name, value in {"digest": digest, "message": message, "hash": previous_hash}.items():
            found[f"entry {position}, {name}"] = value.hex()
    published = {name: value for name, value in VALUES.items() if name.startswith("entry")}
    assert len(published) == 4
    assert published.items() <= found.items()


def test_the_published_record_is_sound_under_the_published_key_and_receipt(tmp_path):
    for name, text in {"record": RECORD, "keys": KEYS, "receipt": RECEIPT}.items():
        (tmp_path / name).write_text(text)
    trust = read_trust(tmp_path, [str(tmp_path / "keys")], [str(tmp_path / "receipt")])
    with pick_game([str(tmp_path / "record")], None) as game:
        verdict = game.audit(trust)
    assert (verdict.finding, verdict.caveats(), verdict.receipts_checked) == (None, [], 1)
    assert verdict.winners == [0]
