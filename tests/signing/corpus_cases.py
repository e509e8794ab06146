"""The corpus's cases. Each verdict is worked out from docs/records.md, and never taken from a verifier.

In most, Ann and Bo sit at positions 1 and 2 and cut at 3 and 4, and Ann's first bid is at 5.
"""

from typing import NamedTuple

from tablewright.v1.game_pb2 import Action
from tests.signing import corpus_curve as curve
from tests.signing import messages
from tests.signing.corpus_writer import (
    ANN,
    BO,
    BOT,
    EVE,
    GAME_ID,
    HOST,
    OTHER_GAME_ID,
    SECRET,
    SERVER,
    STRANGER,
    Table,
    cut_numbered,
    text,
)

SOUND = {"verdict": "sound"}
NO_PLUGIN = {"verdict": "cannot_judge", "reason": "UNKNOWN_RULESET", "position": 0}


class Case(NamedTuple):
    name: str
    about: str
    table: Table
    expected: dict
    without_rules: dict | None = None
    receipts: str = ""
    player_keys: tuple = ()
    pinned: tuple = (SERVER,)


def unsound(reason, position):
    return {"verdict": "unsound", "reason": reason, "position": position}


def wrong_signature(position):
    return unsound("WRONG_SIGNATURE", position)


def aborted(name, about, table, expected, without_rules=None):
    """The host aborts the game, so that its seed is known."""
    return Case(name, about, table.abort(), expected, without_rules)


def dealt():
    return Table().dealt()


def hearts():
    return Table("hearts", 4, bots=[2, 3]).dealt()


def ginny_o():
    return Table("ginny-o").dealt()


def backwards(words):
    verb, *rest = words.split()
    return " ".join([verb, *reversed(rest)])


def sound_games():
    table = Table(signs=False).act("bid 1").act("pass", sender=HOST).act("resign")
    yield Case("unsigned", "Players do not sign, so the host may move.", table, SOUND)

    table = Table(named=[ANN, BO], hand_limit="1").dealt().play()
    about = (
        "A whole game between named keys, typed and as text in turn, with all of Ann's receipts."
    )
    answered = [table.entry(at) for at in range(1, len(table.links))]
    kept = [each.signed.answers for each in answered if each.seat == 0]
    yield Case("pepper", about, table, SOUND, receipts=table.receipts(*kept, len(answered)))

    table = dealt().act("pass", spelling=text("pass")).act("pass")
    table.act("bid big", spelling=text("bid big")).act("trump none", spelling=text("trump none"))
    table.act("resign", 0, spelling=text("resign"))
    yield Case("second-deal", "A hand is thrown in. The cuts serve for the next.", table, SOUND)

    table = ginny_o()
    for _ in range(2):
        table.act(table.hint(), spelling=text(backwards(table.hint())))
    yield aborted("ginny-o-text", "An exchange and a play, as text in another order.", table, SOUND)

    table = ginny_o()
    for _ in range(2):
        action = table.typed(table.hint())
        tiles = action.ginny_o
        (tiles.exchange.cards or tiles.play.placements).reverse()
        table.act(table.hint(), spelling=action.SerializeToString())
    yield aborted("ginny-o-typed", "An exchange and a play, typed in another order.", table, SOUND)

    yield aborted("plug-in", "Hearts, with two bots.", hearts().play(4), SOUND, NO_PLUGIN)

    table = Table().sit(0).act("leave", 1, HOST).cut(0).sit_late(1).play(2)
    yield aborted("latecomer", "Bo sits down in the bot's place, with no cut.", table, SOUND)

    table = Table().sit(0).sit(0, cut=cut_numbered(7)).sit(1).cut(1).cut(0)
    yield aborted("sits-again", "Ann promises a new cut before the roster closes.", table, SOUND)

    table = Table().sit(0, answers=0).sit(1, answers=0).cut(0).cut(1, answers=2)
    table.table_action({"pause": {}}, sender=HOST).table_action({"resume": {}}, sender=HOST)
    table.act("bid 1", answers=4)
    yield aborted("lagging", "Only table actions follow what a signature answers.", table, SOUND)

    table = dealt().replace_invitation(0).sit_late(0, EVE).act("bid big")
    about = "The host takes Ann's seat, which no key is named for. The record tells of it."
    yield aborted("replaced-invitation", about, table, SOUND)

    table = dealt().act("leave", 0, spelling=text("leave")).act("bid 1", sender=BOT).act("bid 2")
    table.act("return", 0, answers=5, spelling=text("return")).act("bid 3")
    yield aborted("leave-and-return", "The bot bids for Ann. Her return lags behind.", table, SOUND)

    table = Table().seated().cut(0)
    yield aborted("missing-cut", "Bo's cut never comes, and the host aborts.", table, SOUND)
    yield Case("running", "The game goes on, and has no seed yet.", dealt().play(2), SOUND)

    table = Table(needs=["time_travel"]).dealt()
    unknown = {"verdict": "cannot_judge", "reason": "UNKNOWN_FEATURE", "position": 0}
    yield aborted("later-release", "The game needs a feature that nobody knows.", table, unknown)


def broken_chains():
    table, other = dealt().act("bid 1").act("bid 3").abort(), dealt().act("bid 2")
    table.links[5] = other.links[5]
    about = "An entry is swapped for one from another version of the game."
    yield Case("broken-chain", about, table, unsound("BROKEN_CHAIN", 5))

    table = dealt().act("bid 1").act("bid 2").abort()
    del table.links[5]
    yield Case("dropped-entry", "A bid is left out.", table, unsound("MISPLACED_ENTRY", 5))

    table = Table(server=STRANGER).seated()
    about = "The record is signed by a key that is not pinned."
    yield aborted("other-server", about, table, unsound("UNTRUSTED_KEY", 0))

    table = Table().seated().abort()
    table.links[3] = table.links[3][0], curve.unreduced(table.links[3][1])
    about = "The server's last signature has an S that is not reduced."
    yield Case("server-unreduced-s", about, table, unsound("BAD_SIGNATURE", 3))

    first = Table().sit(0).sit(1, EVE).cut(0)
    table = Table().sit(0).act("leave", 1, HOST).cut(0).abort()
    about = "The server has gone back and changed the roster. Only the middle receipt shows it."
    receipts = first.receipts(0, 2) + table.receipts(4)
    yield Case("rewritten", about, table, unsound("REWRITTEN", 2), receipts=receipts)

    receipts = dealt().act("bid 1").receipts(5)
    about = "The record stops before the position of a receipt."
    yield Case("cut-short", about, dealt(), unsound("CUT_SHORT", 5), receipts=receipts)


def forged_moves():
    table = dealt().act("bid big", signed=None)
    yield aborted("no-signature", "Ann's bid is not signed.", table, unsound("UNSIGNED_ACTION", 5))

    for name, about, signing in [
        ("wrong-key", "by Bo's key", {"by": BO}),
        ("other-commitment", "under another commitment", {"commitment": bytes(32)}),
        ("other-digest", "with the receipt of another history", {"digest": bytes(32)}),
        ("other-game-id", "with another game's id", {"of_game": OTHER_GAME_ID}),
        ("other-label", "under the label of a cutting", {"label": b"cutting"}),
    ]:
        table = dealt().act("bid big", **signing)
        yield aborted(name, f"Ann's bid is signed {about}.", table, wrong_signature(5))

    elsewhere = Table(game_id=OTHER_GAME_ID).dealt().act("resign", 0).entry(5).signed
    table = dealt().act("resign", 0, signed=elsewhere)
    about = "Ann's resignation is taken whole from another game."
    yield Case("other-game", about, table, wrong_signature(5))

    table = Table().sit(0).sit(1, ANN).cut(0).cut(1).act("resign", 1, of_seat=0)
    about = "One key holds both seats, and what it signed for one serves for the other."
    yield Case("other-seat", about, table, wrong_signature(5))

    signed = dealt().act("bid 1").entry(5).signed
    signed.spelling = dealt().typed("bid big").SerializeToString()
    table = dealt().act("bid big", signed=signed)
    yield aborted(
        "altered-spelling", "Both bid and spelling are changed.", table, wrong_signature(5)
    )

    table = dealt().replace_invitation(0).act("bid big")
    about = "A key signs after its invitation has been replaced."
    yield aborted("unseated-key", about, table, wrong_signature(6))

    table = dealt().act("leave", 0).act("return", 0)
    table.act("leave", 0, signed=table.entry(5).signed)
    yield aborted(
        "used-twice", "Ann's one leave serves twice.", table, unsound("STALE_SIGNATURE", 7)
    )

    table = dealt().act("bid 1").act("bid 2", answers=4)
    about = "Bo's bid answers the position before Ann's."
    yield aborted("before-last-move", about, table, unsound("STALE_SIGNATURE", 6))

    table = dealt().act("bid 1", answers=3)
    about = "Ann's bid answers her own cut, which came before the deal."
    yield aborted("before-the-deal", about, table, unsound("STALE_SIGNATURE", 5))

    table = dealt().act("bid 1", answers=5)
    about = "Ann's bid answers its own position."
    yield aborted("answers-itself", about, table, unsound("STALE_SIGNATURE", 5))

    wrong_sender = unsound("WRONG_SENDER", 5)
    table = dealt().act("bid big", sender=HOST)
    yield aborted("host-moves", "The host bids for Ann.", table, wrong_sender)
    table = dealt().act("resign", 0, HOST)
    yield Case("host-resigns", "The host resigns for Ann.", table, wrong_sender)
    table = dealt().act("leave", 0, HOST)
    yield aborted("host-leaves", "The host hands Ann's seat to the bot.", table, wrong_sender)
    table = dealt().act("bid big", sender=BOT)
    yield aborted("bot-moves", "The bot bids for Ann, who has not left.", table, wrong_sender)

    table = dealt().act("bid 1", events_of="bid big")
    about = "The entry has the bid that Ann signed, but its event and the game go on with another."
    yield aborted("told-otherwise", about, table, unsound("WRONG_EVENTS", 5))

    table = dealt().act("bid 1").adding({"pepper": {"called": {"bid": "PEPPER_BID_BIG_PEPPER"}}})
    about = "Ann's bid has a second event, which tells of another."
    yield aborted("told-twice", about, table, unsound("WRONG_EVENTS", 5))

    table = ginny_o().play(2)
    table.amend(lambda entry: entry.events[0].ginny_o.played.placements.pop())
    about = "The event of a play leaves out one of its tiles."
    yield aborted("told-in-part", about, table, unsound("WRONG_EVENTS", 6))

    table = dealt().act("bid 3").act("bid 2", events_of="bid 4")
    table.amend(lambda entry: setattr(entry.events[0].pepper.called, "bid", "PEPPER_BID_TWO"))
    about = "Bo has signed a bid that is too low. Only the rules tell."
    yield aborted("illegal-move", about, table, unsound("BID_TOO_LOW", 6), SOUND)


def forged_endings():
    resigned = {"ended": {"ending": "ENDING_RESIGNED", "resigned_seat": 0, "winners": [1]}}
    won = {"ending": "ENDING_TARGET_REACHED", "winners": [1]}
    for name, about, table in [
        ("cut-resigns", "Bo's cut ends the game as resigned by Ann.", dealt().adding(resigned)),
        ("cut-wins", "Bo's cut wins him the game.", ginny_o().adding({"ended": won})),
        ("plug-in-cut-resigns", "Bo's cut resigns Hearts for Ann.", hearts().adding(resigned)),
        (
            "born-resigned",
            "Entry 0 ends the game as resigned.",
            Table(signs=False).adding(resigned),
        ),
        (
            "bid-resigns",
            "Ann's bid ends the game, with her as the seat that resigned.",
            dealt().act("bid 1").adding({"ended": won | {"resigned_seat": 0}}),
        ),
        (
            "ends-twice",
            "Ann's bid ends the game twice, with a winner for each.",
            dealt().act("bid 1").adding({"ended": won}, {"ended": won | {"winners": [0]}}),
        ),
    ]:
        yield Case(name, about, table, unsound("WRONG_EVENTS", len(table.links) - 1))


def false_names():
    for name, about, names, reason in [
        ("same-name", "Eve's seat is in Ann's name too.", ["Ann", "ANN"], "BAD_PLAYERS"),
        ("blank-name", "A seat has no name.", ["Ann", " "], "BAD_PLAYERS"),
        ("long-name", "A name could pass for a report.", ["Ann", "B" * 65], "LIMIT_EXCEEDED"),
    ]:
        yield aborted(name, about, Table(names=names), unsound(reason, 0))
    table = Table(names=["Ann", "\U0001f0cf" * 64])
    yield aborted("longest-name", "A name has 64 characters, of four bytes each.", table, SOUND)


def unclear_spellings():
    altered = unsound("ALTERED_ACTION", 5)
    typed = dealt().typed("bid 3").SerializeToString()
    for name, about, spelling in [
        ("altered-typed", "a bid of 1", dealt().typed("bid 1").SerializeToString()),
        ("altered-text", "the text `bid 1`", text("bid 1")),
        ("spelt-in-capitals", "`BID 3`", text("BID 3")),
        ("spelt-with-spaces", "a text with two spaces", text("bid  3")),
        ("spelt-as-nothing", "no bytes at all", b""),
        ("spelt-twice", "bytes that hold `pass`, and then the bid", text("pass") + typed),
        ("spelt-with-unknown-field", "the bid with an unknown field", typed + b"\xf8\x07\x01"),
        ("spelt-with-long-length", "a text whose length takes two bytes", b"\x0a\x85\x00bid 3"),
    ]:
        table = dealt().act("bid 3", spelling=spelling)
        yield aborted(name, f"The entry bids 3, but Ann has signed {about}.", table, altered)

    table = dealt().act("resign", 0, spelling=text("leave"))
    yield Case("leave-as-resign", "Ann has signed `leave`, and the entry resigns.", table, altered)

    table = ginny_o()
    first = table.hint().split()[1]
    table.act(f"exchange {first}", spelling=text(f"exchange {first} {first}"))
    yield aborted("tile-twice", "The spelling names the exchanged tile twice.", table, altered)

    table = ginny_o().play(1)
    verb, one, two, *rest = table.hint().split()
    (card, square), (other_card, other_square) = one.split("@"), two.split("@")
    swapped = " ".join([verb, f"{card}@{other_square}", f"{other_card}@{square}", *rest])
    table.act(table.hint(), spelling=text(swapped))
    about = "The spelling has the same tiles and squares, but pairs them otherwise."
    yield aborted("tiles-swapped", about, table, unsound("ALTERED_ACTION", 6))

    table = hearts()
    table.act(table.hint(), spelling=text(backwards(table.hint())))
    about = "A plug-in's words are signed in another order, which only Ginny-O's tiles may be."
    yield aborted("plug-in-reordered", about, table, altered)

    signed = Table().sit(0).entry(1).signed
    signed.spelling = Action(table=Table().sit(0).entry(1).action.table).SerializeToString()
    table = Table().sit(0, signed=signed)
    about = "A sitting has a spelling, which its signature does not cover."
    yield aborted("spelt-sitting", about, table, unsound("ALTERED_ACTION", 1))


def crooked_shuffles():
    table = Table().seated().cut(0).cut(1, cut_numbered(7))
    about = "Bo reveals another cut than he promised, having seen Ann's."
    yield aborted("other-cut", about, table, unsound("CUT_MISMATCH", 4))

    table = Table().seated().cut(0, roster=Table().sit(0).sit(1, EVE).roster()).cut(1)
    about = "Ann has signed her cut for a roster with another key in seat 1."
    yield aborted("other-roster", about, table, wrong_signature(3))

    table = Table().seated().cut(0, answers=1).cut(1)
    about = "Ann was shown the roster, and has cut, before the log had closed it."
    yield aborted("cut-before-closing", about, table, unsound("STALE_SIGNATURE", 3))

    table = Table().seated().act("leave", 0).cut(0, answers=2).cut(1)
    yield aborted("cut-sent-again", "Ann's cut gets in only after she has left.", table, SOUND)

    table = Table().seated().cut(0, signed=None).cut(1)
    yield aborted("unsigned-cut", "Ann's cut is not signed.", table, unsound("UNSIGNED_ACTION", 3))

    table = Table().sit(0).cut(0, deals=False)
    about = "Ann's cut is in while a seat is still empty."
    yield aborted("early-cut", about, table, unsound("AWAITING_PLAYERS", 2))

    table = Table().seated().cut(0).cut(0)
    yield aborted("cut-twice", "Ann cuts in place of Bo.", table, unsound("NO_EFFECT", 4))

    table = Table(deals_at_once=True)
    yield aborted("deal-with-no-cut", "Entry 0 deals.", table, unsound("WRONG_DEAL", 0))

    table = Table().seated().cut(1, deals=True)
    about = "The deal comes with Bo's cut, while Ann's is due."
    yield aborted("deal-before-last-cut", about, table, unsound("WRONG_DEAL", 3))

    cuts = {0: cut_numbered(0), 1: cut_numbered(1)}
    for name, about, seed in [
        ("seed-without-cuts", "is the server's secret alone", SECRET),
        (
            "seed-without-a-cut",
            "leaves out Ann's cut",
            messages.seed(GAME_ID, SECRET, {1: cuts[1]}),
        ),
        ("seed-of-other-secret", "is from another secret", messages.seed(GAME_ID, bytes(32), cuts)),
    ]:
        table = Table().seated().cut(0).cut(1, seed=seed)
        yield aborted(name, f"The deal's seed {about}.", table, unsound("WRONG_DEAL", 4))

    table = Table().seated().cut(0).cut(1, seed=messages.seed(GAME_ID, bytes(32), cuts))
    about = "The deal is from the secret that is revealed, but that is not the committed one."
    yield Case("other-secret-revealed", about, table.abort(bytes(32)), unsound("WRONG_SEED", 5))

    table = Table(named=[ANN, None]).sit(0, EVE)
    about = "Eve sits in the seat that is named for Ann."
    yield aborted("named-seat", about, table, unsound("WRONG_PLAYER_KEY", 1))

    table = Table(named=[ANN, None]).dealt().replace_invitation(0).sit_late(0, EVE)
    about = "Eve replaces the invitation to Ann's named seat, and sits there."
    yield aborted("named-seat-replaced", about, table, unsound("WRONG_PLAYER_KEY", 6))

    table = Table().sit(0).sit(0, EVE)
    yield aborted("taken-seat", "Eve sits down on top of Ann.", table, unsound("SEAT_TAKEN", 2))

    table = Table().sit(0, by=EVE)
    about = "Eve seats Ann's key with a cut of her own choosing."
    yield aborted("forged-sitting", about, table, wrong_signature(1))

    closed = unsound("ROSTER_CLOSED", 4)
    table = Table().seated().cut(0).sit(1, cut=cut_numbered(7))
    yield aborted("new-promise", "Bo promises a new cut, having seen Ann's.", table, closed)
    table = Table().seated().cut(0).replace_invitation(1)
    yield aborted("reopened-seat", "The host empties Bo's seat after Ann's cut.", table, closed)

    table = Table().sit(0).act("leave", 1, HOST)
    roster = table.roster()
    table.sit(1, EVE).cut(1, roster=roster)
    about = "Eve sits down after the roster has closed, and cuts all the same."
    yield aborted("latecomer-cuts", about, table, unsound("NO_EFFECT", 4))

    table = Table().act("leave", 0, HOST).act("leave", 1, HOST)
    about = "The host hands every seat to the bot, so that nobody cuts."
    yield aborted("nobody-cuts", about, table, unsound("AWAITING_PLAYERS", 2))


def edges_of_ed25519():
    torsion, scalar = curve.OF_ORDER_8, curve.scalar_of(EVE)
    for name, about, key in [
        ("key-identity", "is the identity", curve.OddKey(0)),
        ("key-of-order-8", "has order 8", curve.OddKey(0, torsion)),
        (
            "key-over-p",
            "is the identity, with y over p",
            curve.OddKey(0, spelt=curve.IDENTITY_OVER_P),
        ),
        (
            "key-minus-zero",
            "is the identity, with x as -0",
            curve.OddKey(0, spelt=curve.IDENTITY_WITH_SIGN),
        ),
        (
            "key-mixed-cofactored",
            "has mixed order, and only a cofactored check accepts its signature",
            curve.OddKey(scalar, torsion, fits=False),
        ),
    ]:
        yield aborted(name, f"The key that sits {about}.", Table().sit(0, key), wrong_signature(1))

    for name, about, signer in [
        (
            "r-identity",
            "the identity as R",
            curve.with_identity_as_r(ANN, curve.encoded(curve.IDENTITY)),
        ),
        ("r-over-p", "an R with y over p", curve.with_identity_as_r(ANN, curve.IDENTITY_OVER_P)),
        (
            "r-mixed-cofactored",
            "an R of mixed order, which only a cofactored check accepts",
            curve.OddKey(curve.scalar_of(ANN), r_torsion=torsion, fits=False),
        ),
        ("unreduced-s", "an S that is not reduced", curve.with_unreduced_s(ANN)),
    ]:
        table = Table().sit(0, by=signer)
        yield aborted(name, f"Ann's signature has {about}.", table, wrong_signature(1))

    table = Table().sit(0, curve.OddKey(scalar, torsion))
    about = "The key has mixed order, and its signature holds without the cofactor."
    yield aborted("key-mixed-accepted", about, table, SOUND)

    table = Table().sit(0, curve.OddKey(scalar, torsion, r_torsion=torsion))
    about = "The key and R have mixed order, and the signature holds without the cofactor."
    yield aborted("r-mixed-accepted", about, table, SOUND)


def players_keys():
    table = dealt().act("bid 1").act("bid 2").abort()
    about = "Each player's key has signed all of its seat's moves."
    yield Case("own-keys", about, table, SOUND, player_keys=(ANN, BO))

    table = dealt().replace_invitation(0).sit_late(0, EVE).act("bid big").abort()
    about = "Eve takes Ann's seat and bids. Ann's key shows that the move is not hers."
    yield Case("other-player-key", about, table, unsound("OTHER_PLAYER_KEY", 7), player_keys=(ANN,))
    about = "Eve takes Ann's seat and bids, which is nothing to Bo's key."
    yield Case("other-players-seat", about, table, SOUND, player_keys=(BO,))

    table = dealt().replace_invitation(0).sit_late(0, EVE).replace_invitation(0).sit_late(0)
    about = "Eve sits in Ann's seat for a while, and makes no move there."
    yield Case("other-key-looks", about, table.act("bid 1").abort(), SOUND, player_keys=(ANN,))

    table = Table().sit(0, EVE).sit(1).cut(0).cut(1).act("bid 1")
    table.replace_invitation(0).sit_late(0).abort()
    about = "Eve has cut and bid in the seat before Ann gets it."
    yield Case("other-key-first", about, table, unsound("OTHER_PLAYER_KEY", 5), player_keys=(ANN,))

    table = dealt().act("leave", 0).act("bid big", sender=BOT).abort()
    about = "The bot bids for Ann once she has left. That is no other key's move."
    yield Case("key-and-bot", about, table, SOUND, player_keys=(ANN,))


def all_cases():
    for group in (
        sound_games,
        broken_chains,
        forged_moves,
        forged_endings,
        false_names,
        unclear_spellings,
        crooked_shuffles,
        edges_of_ed25519,
        players_keys,
    ):
        yield from group()
