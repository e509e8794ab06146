"""The corpus's cases of events and proofs. Each is written and judged from docs/ledger-format.md alone.

In most, the host aborts the game at position 1, and its leaves are at 1 and 3 in a ledger of five.
"""

from hashlib import sha256
from string import ascii_lowercase, ascii_uppercase, digits

from tests.ledger.test_tree import path, root
from tests.signing import corpus_curve as curve
from tests.signing.corpus_cases import NO_PLUGIN, SOUND, Case, aborted, dealt, hearts, unsound
from tests.signing.corpus_writer import (
    ANN,
    EVE,
    OTHER_GAME_ID,
    SERVER,
    STRANGER,
    SUCCESSOR,
    Table,
    in_base64,
    listed,
)
from tests.signing.messages import public

ORIGIN, EVENT = "tablewright/ledger/" + "1e" * 16, "club/Spring league_2.0-b"
PROVEN, CLAIMED = SOUND | {"head_verified": True}, SOUND | {"head_verified": False}
BASE64 = ascii_uppercase + ascii_lowercase + digits + "+/"


def game(event=EVENT):
    return Table(signs=False, event=event).abort()


def leaf(kind, table, position, event=None):
    event = table.entry(0).setup.event if event is None else event
    entry_hash = in_base64(sha256(b"".join(table.links[position])).digest())
    return " ".join(filter(None, [kind, table.game_id, entry_hash, event]))


def leaves_of(table):
    return [leaf("start", table, 0), leaf("end", table, -1)]


def signature_line(text, key=SERVER, signer=None):
    name = text.split("\n")[0]
    hint = sha256(name.encode() + b"\n\1" + public(key)).digest()[:4]
    return f"— {name} {in_base64(hint + (signer or key).sign(text.encode()).signature)}\n"


def proof(texts, indexes=(1, 3), spell=str, **signing):
    """`spell` changes the head's text before it is signed."""
    leaves = [f"start {number:032x} {in_base64(bytes(32))}".encode() for number in range(5)]
    for index, text in zip(indexes, texts, strict=True):
        leaves[index] = text.encode()
    head = spell(f"{ORIGIN}\n{len(leaves)}\n{in_base64(root(leaves))}\n")
    proven = [
        {"index": index, "text": text, "path": [in_base64(each) for each in path(index, leaves)]}
        for index, text in zip(indexes, texts, strict=True)
    ]
    return {"head": f"{head}\n{signature_line(head, **signing)}", "leaves": proven}


def good(**options):
    return proof(leaves_of(game()), **options)


def proven(table):
    return table.stating(ledger=proof(leaves_of(table)))


def with_head(change):
    return good() | {"head": change(good()["head"])}


def with_start(at=1, **fields):
    """Changes the fields of the first leaf. `...` drops one."""
    ledger = good(indexes=(at, 3))
    changed = ledger["leaves"][0] | fields
    ledger["leaves"][0] = {name: value for name, value in changed.items() if value is not ...}
    return ledger


def with_spare_bit(text):
    """The same bytes, with a bit set that base64 does not use."""
    before, _, after = text.rpartition("=")
    return f"{before[:-1]}{BASE64[BASE64.index(before[-1]) + 1]}={after}"


def bad(name, about, ledger):
    return Case(name, about, game().stating(ledger=ledger), unsound("BAD_PROOF", 1))


def events():
    yield Case("event", "The game is in an event. Its record has no proof.", game(), SOUND)
    about = "The event's owner and its name have 64 characters each."
    yield Case("event-longest", about, proven(game(f"{'o' * 64}/{'n' * 64}")), PROVEN)
    for name, about, event in [
        ("event-long", "has 65 characters", "n" * 65),
        ("event-look-alike", "has a Cyrillic letter", "le\u0430gue"),
        ("event-two-spaces", "has two spaces in a row", "spring  league"),
        ("event-newline", "ends in a newline", "league\n"),
        ("event-two-owners", "has two owners", "club/club/league"),
    ]:
        yield Case(name, f"The event {about}.", game(event), unsound("MALFORMED_REQUEST", 0))

    malformed = unsound("MALFORMED_ENTRY", 0)
    table = Table(signs=False, event=EVENT).amend(lambda entry: entry.needs.remove("event"))
    yield aborted("event-not-needed", "An event does not name its feature.", table, malformed)
    table = Table(signs=False, needs=["event"])
    yield aborted("event-only-needed", "The feature is named with no event.", table, malformed)


def good_proofs():
    table = proven(Table(event=EVENT).dealt().act("resign", 0))
    receipts = table.receipts(2, head=good()["head"]) + table.receipts(5)
    about = "A game in an event has its proof, and Ann's first receipt has a head."
    yield Case("proof", about, table, PROVEN, receipts=receipts)
    yield Case("proof-no-event", "A game in no event has its proof.", proven(game("")), PROVEN)
    yield Case("proof-null", "The proof is null.", game().stating(ledger=None), SOUND)
    about = "Hearts has its proof."
    yield Case("plug-in-proof", about, proven(hearts().abort()), PROVEN, NO_PLUGIN)

    others = "— witness.example AAAA\n" + good(key=STRANGER)["head"].split("\n\n")[1]
    others += signature_line(f"{ORIGIN}\nanother head\n")
    for name, about, ledger in [
        ("proof-index-float", "The start's index is written as 1.0.", with_start(index=1.0)),
        ("proof-at-the-edges", "The leaves are the first and the last.", good(indexes=(0, 4))),
        (
            "proof-witnessed",
            "Before the server's line are a witness's, a stranger's and one that does not verify.",
            with_head(lambda head: head.replace("\n\n", f"\n\n{others}")),
        ),
        (
            "proof-unknown-fields",
            "The proof has fields that nobody knows, whose names are known ones in capitals.",
            with_start(Index=0, TEXT="") | {"Head": "", "later": [1]},
        ),
    ]:
        yield Case(name, about, game().stating(ledger=ledger), PROVEN)

    ledger = good(key=SUCCESSOR)
    about = "A later key has signed the head. It is pinned, but the record does not list it."
    table = game().stating(ledger=ledger)
    yield Case("proof-pinned-key", about, table, PROVEN, pinned=(SERVER, SUCCESSOR))
    about = "A later key has signed the head. The record lists it, but it is not pinned."
    table = game().stating(ledger=ledger, keys=listed(SERVER, SUCCESSOR))
    yield Case("proof-listed-key", about, table, CLAIMED)
    ledger = ledger | {"head": ledger["head"] + good()["head"].split("\n\n")[1]}
    about = "A key that is only listed has signed the head, and then a pinned one."
    table = game().stating(ledger=ledger, keys=listed(SUCCESSOR, SERVER))
    yield Case("proof-both-keys", about, table, PROVEN)


def malformed_proofs():
    yield bad("proof-false", "The proof is `false`.", False)
    yield bad("proof-empty", "The proof is an empty object.", {})
    yield bad("proof-head-in-a-list", "The head is in a list.", with_head(lambda head: [head]))
    yield bad("proof-null-leaves", "Each leaf is null.", good() | {"leaves": [None, None]})
    siblings = good()["leaves"][0]["path"]
    for name, about, ledger in [
        ("index-missing", "index of 0 is left out", with_start(0, index=...)),
        ("index-null", "index of 0 is written as null", with_start(0, index=None)),
        ("index-true", "index of 1 is written as `true`", with_start(index=True)),
        ("index-fraction", "index is 1.5", with_start(index=1.5)),
        ("index-text", "index is a string", with_start(index="1")),
        ("index-huge", "index is 2**64 too high", with_start(index=2**64 + 1)),
        ("index-negative", "index is 8 too low", with_start(index=1 - 8)),
        ("text-in-a-list", "text is in a list", with_start(text=leaves_of(game())[:1])),
        ("path-object", "path is an object", with_start(path=dict.fromkeys(siblings))),
        (
            "path-spare-bit",
            "path sets unused bits",
            with_start(path=[*map(with_spare_bit, siblings)]),
        ),
        ("path-newline", "path has newlines", with_start(path=[f"{each}\n" for each in siblings])),
    ]:
        yield bad(f"proof-{name}", f"The start's {about}.", ledger)

    for name, about, spell in [
        ("extension", "an extension line", lambda text: text + "more\n"),
        ("leading-zero", "a 0 before its size", lambda text: text.replace("\n5\n", "\n05\n")),
        ("huge", "a size 2**64 too high", lambda text: text.replace("\n5\n", f"\n{2**64 + 5}\n")),
        ("other-origin", "an origin of another form", lambda text: text.replace("1e", "1E", 1)),
        ("spare-bit", "an unused bit set in its root", with_spare_bit),
    ]:
        yield bad(f"head-{name}", f"The head is signed, but has {about}.", good(spell=spell))
    yield bad("head-unended", "The head lacks its last newline.", with_head(str.rstrip))
    about = "A line after the server's is no signature."
    yield bad("head-stray-line", about, with_head(lambda head: head + "and more\n"))


def falsely_signed_heads():
    yield bad("head-stranger", "The head's key is neither pinned nor listed.", good(key=STRANGER))
    yield bad("head-forged", "Eve has signed the head in the server's name.", good(signer=EVE))
    about = "The head's signature has an S that is not reduced."
    yield bad("head-unreduced-s", about, good(signer=curve.with_unreduced_s(SERVER)))
    about = "The head's signature has the identity as R."
    signer = curve.with_identity_as_r(SERVER, curve.encoded(curve.IDENTITY))
    yield bad("head-r-identity", about, good(signer=signer))
    about = "The signature is the server's, after the ID of another key."
    yield bad("head-other-key-id", about, good(key=EVE, signer=SERVER))
    about = "The signature is the server's, under another name."
    yield bad("head-other-name", about, with_head(lambda head: head.replace("— t", "— T")))
    about = "The head's signature has an unused bit set."
    yield bad("head-signature-spare-bit", about, with_head(with_spare_bit))
    about = "The size is changed to one that the paths also fit."
    yield bad("head-resized", about, with_head(lambda head: head.replace("\n5\n", "\n6\n")))


def false_proofs():
    table = game()
    start, end = leaves_of(table)
    elsewhere = Table(signs=False, event=EVENT, game_id=OTHER_GAME_ID).abort()
    resigned = Table(signs=False, event=EVENT).act("resign", 0)
    for name, about, texts in [
        ("other-game", "another game's leaves", leaves_of(elsewhere)),
        ("other-start", "a start with another hash", [leaf("start", table, 1), end]),
        ("other-end", "another end of the game", leaves_of(resigned)),
        (
            "other-event",
            "the start in another event",
            [leaf("start", table, 0, EVENT.lower()), end],
        ),
        ("out-of-event", "the end in no event", [start, leaf("end", table, 1, "")]),
        ("archived", "`archived` in place of the end", [start, leaf("archived", table, 1)]),
    ]:
        yield bad(f"proof-{name}", f"The ledger holds {about}.", proof(texts))

    yield bad("proof-end-first", "The ledger has the end before the start.", good(indexes=(3, 1)))
    yield bad("proof-no-leaves", "The proof has no leaves.", good() | {"leaves": []})
    yield bad("proof-start-alone", "The proof has only the start.", proof([start], [1]))
    yield bad("proof-two-ends", "The proof has the end twice.", proof([start, end, end], [1, 3, 4]))

    siblings = good()["leaves"][0]["path"]
    yield bad("proof-other-index", "The start's path is for another index.", with_start(index=0))
    about = "The start's path has one hash too many."
    yield bad("proof-long-path", about, with_start(path=[*siblings, siblings[-1]]))
    ledger = good()
    ledger["leaves"][1]["path"].reverse()
    yield bad("proof-path-reversed", "The end's path goes from the root down.", ledger)

    about = "The ledger ends a game that goes on."
    yield Case("proof-running", about, proven(Table(signs=False)), unsound("BAD_PROOF", 0))


def proofs_come_last():
    table = hearts().abort().stating(ledger=good())
    about = "Hearts has another game's proof. It takes no rules to tell."
    yield Case("plug-in-bad-proof", about, table, unsound("BAD_PROOF", 5))

    table = Table(signs=False, needs=["time_travel"]).abort().stating(ledger={"later": True})
    about = "The game needs a feature that nobody knows, so its proof may be of a later form."
    unknown = {"verdict": "cannot_judge", "reason": "UNKNOWN_FEATURE", "position": 0}
    yield Case("proof-later-release", about, table, unknown)

    table = dealt().act("resign", 0, signed=None).stating(ledger=good())
    about = "The last entry is forged, and the proof is bad too."
    yield Case("proof-after-forgery", about, table, unsound("UNSIGNED_ACTION", 5))

    table = dealt().replace_invitation(0).sit_late(0, EVE).act("resign", 0).stating(ledger=good())
    about = "Eve resigns in Ann's seat, and the proof is bad too."
    yield Case(
        "proof-after-other-key", about, table, unsound("OTHER_PLAYER_KEY", 7), player_keys=(ANN,)
    )


def ledger_cases():
    for group in (
        events,
        good_proofs,
        malformed_proofs,
        falsely_signed_heads,
        false_proofs,
        proofs_come_last,
    ):
        yield from group()
