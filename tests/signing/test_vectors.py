"""The signing vectors of docs/records.md, against a second implementation of that page and against ours."""

import json
import re
from base64 import b64decode

import pytest

from tablewright.engine.actions import parse_action
from tablewright.engine.chance import ByDeal
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.refusal import Refusal
from tablewright.match.deeds import BY_SEAT, Deed, Signature
from tablewright.match.roster import Roster, fingerprint, hash_of_cut
from tablewright.match.table_actions import Cut, Sit
from tablewright.record.player_signatures import check_claim, check_signature
from tablewright.record.spellings import spells
from tests.programs import ROOT
from tests.signing import messages

PAGE = (ROOT / "docs/records.md").read_text(encoding="utf-8")
VALUES = {
    name: bytes.fromhex(value)
    for name, value in re.findall(r"^\| ([^|]+) \| `([0-9a-f]{64,})` \|$", PAGE, re.MULTILINE)
}
GAME_ID, SECRET, DIGEST = "00112233445566778899aabbccddeeff", bytes(range(32)), b"\xdd" * 32
CUTS = {1: b"\xc1" * 32, 2: b"\xc2" * 32}
KEYS = [b"", VALUES["seat 1, public key"], VALUES["seat 2, public key"]]
HASHES = [b"", VALUES["seat 1, `cut_hash`"], VALUES["seat 2, `cut_hash`"]]
TEXT, TYPED = map(bytes.fromhex, re.search(r"`(\w+)` as text and `(\w+)` typed", PAGE).groups())
PLACE = messages.place(GAME_ID, VALUES["commitment"], 1, 2, DIGEST)
PEPPER = find_ruleset("pepper")
BID = parse_action(PEPPER, "bid 3")
SIGNED = {
    "`sitting`": (messages.sitting(PLACE, KEYS[1], HASHES[1]), Sit(KEYS[1], HASHES[1]), b""),
    "`cutting`": (
        messages.cutting(PLACE, CUTS[1], messages.roster(zip(KEYS, HASHES, strict=True))),
        Cut(CUTS[1]),
        b"",
    ),
    "`action`, as text": (messages.action(PLACE, TEXT), BID, TEXT),
    "`action`, typed": (messages.action(PLACE, TYPED), BID, TYPED),
}


def test_the_keys_and_the_hashes_of_the_cuts():
    file = json.loads(re.search(r'{"format": "tablewright-player-key".*', PAGE)[0])
    assert (b64decode(file["private_key"]), b64decode(file["public_key"])) == (b"\2" * 32, KEYS[1])
    assert f"fingerprint is `{fingerprint(KEYS[1])}`" in PAGE
    for seat, cut in CUTS.items():
        assert messages.public(messages.key_numbered(seat + 1)) == KEYS[seat]
        assert messages.cut_hash(cut) == hash_of_cut(cut) == HASHES[seat]


@pytest.mark.parametrize("name", SIGNED)
def test_a_signature_holds_for_its_own_place_only(name):
    (message, action, spelling), signature = SIGNED[name], VALUES[f"signature of the {name}"]
    assert messages.key_numbered(2).sign(message).signature == signature
    assert spells(spelling, PEPPER, action)
    roster = Roster(GAME_ID, [b""] * 3)
    roster.keys, roster.cut_hashes = KEYS, HASHES

    def check(game_id=GAME_ID, commitment=VALUES["commitment"], digest=DIGEST, seat=1, answers=2):
        deed = Deed(BY_SEAT, seat, action, "", Signature(answers, spelling, signature))
        check_signature(game_id, commitment, digest, roster, deed)

    check()
    others = {"game_id": "f" * 32, "commitment": DIGEST, "digest": SECRET, "seat": 2, "answers": 3}
    for part, other in others.items():
        with pytest.raises(Refusal, match="has not signed"):
            check(**{part: other})


def test_the_claim():
    signature = VALUES["signature of the `claim`"]
    message = messages.claim(GAME_ID, "an-invitation")
    assert messages.key_numbered(2).sign(message).signature == signature
    check_claim(GAME_ID, "an-invitation", KEYS[1], signature)
    with pytest.raises(Refusal, match="has not signed"):
        check_claim(GAME_ID, "another-invitation", KEYS[1], signature)


def test_the_seed():
    chance = ByDeal(SECRET).cut(GAME_ID, [b"", CUTS[1], CUTS[2]])
    assert messages.seed(GAME_ID, SECRET, CUTS) == chance.seed == VALUES["the seed after both cuts"]
    assert (chance.reveal(), chance.commitment()) == (SECRET, VALUES["commitment"])
