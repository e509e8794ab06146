"""The corpus's games that share their deals with others.

In most, Ann and Bo sit at positions 1 and 2, and Bo's sitting makes the first deal.
"""

from tests.signing import messages
from tests.signing.corpus_cases import NO_PLUGIN, SOUND, Case, aborted, unsound, wrong_signature
from tests.signing.corpus_writer import (
    ANN,
    BO,
    EVE,
    GAME_ID,
    HOST,
    OTHER_GAME_ID,
    SECRET,
    Table,
    cut_numbered,
)

ROUND = [OTHER_GAME_ID, GAME_ID, "1e" * 16]


def in_round(*game, **table):
    return Table(*game, round=ROUND, **table)


def seated(*game, **table):
    return in_round(*game, **table).sit_with_no_cut(0).sit_with_no_cut(1)


def dealt(*game, **table):
    return seated(*game, **table).dealing()


def round_of(games):
    return [GAME_ID, *(f"{number:032x}" for number in range(1, games))]


def sound_rounds():
    table = dealt(named=[ANN, BO], hand_limit="1").play()
    about = "A whole game between named keys, at one of three tables with the same deals."
    yield Case("round", about, table, SOUND, player_keys=(ANN, BO))

    table = in_round(signs=False).act("pass").act("pass")
    about = "Players do not sign, so entry 0 deals. A hand is thrown in."
    yield aborted("round-unsigned", about, table, SOUND)

    yield aborted("round-ginny-o", "Two turns of Ginny-O.", dealt("ginny-o").play(2), SOUND)
    table = dealt("hearts", 4, bots=[2, 3]).play(4)
    yield aborted("plug-in-round", "Hearts, with two bots.", table, SOUND, NO_PLUGIN)

    table = in_round().sit_with_no_cut(0).act("leave", 1, HOST).dealing().play(2)
    about = "Bo never comes. The host hands his seat to the bot, which makes the first deal."
    yield aborted("round-no-show", about, table, SOUND)

    table = in_round().act("leave", 1, HOST).sit_with_no_cut(0).dealing().sit_with_no_cut(1).play(2)
    yield aborted("round-latecomer", "Bo sits down after the deal.", table, SOUND)

    table = in_round().sit_with_no_cut(0).sit_with_no_cut(0)
    yield aborted("round-undealt", "Ann sits down twice, and Bo never.", table, SOUND)

    table = dealt().replace_invitation(0).sit_with_no_cut(0, EVE)
    about = "The host takes Ann's seat just after the closing. No cut is due, so it may."
    yield aborted("round-replaced-invitation", about, table, SOUND)

    table = Table(signs=False, round=round_of(256))
    yield aborted("round-largest", "The round has 256 games.", table, SOUND)


def malformed_rounds():
    for name, about, ids in [
        ("of-one", "only this game", [GAME_ID]),
        ("too-large", "257 games", round_of(257)),
        ("of-others", "two games, and this is neither", [OTHER_GAME_ID, "1e" * 16]),
        ("lists-twice", "another game twice", [OTHER_GAME_ID, GAME_ID, OTHER_GAME_ID]),
        ("short-id", "only the start of an id", [GAME_ID, OTHER_GAME_ID[:8]]),
        ("id-in-capitals", "an id in capitals", [GAME_ID, OTHER_GAME_ID.upper()]),
        ("id-newline", "an id with a line break after it", [GAME_ID, f"{OTHER_GAME_ID}\n"]),
    ]:
        table, about = Table(signs=False, round=ids), f"The round lists {about}."
        yield aborted(f"round-{name}", about, table, unsound("MALFORMED_REQUEST", 0))

    malformed = unsound("MALFORMED_ENTRY", 0)
    table = in_round(signs=False).amend(lambda entry: entry.needs.remove("same_deals"))
    yield aborted("round-not-needed", "The setup has a round, but no feature.", table, malformed)
    table = Table(signs=False, needs=["same_deals"])
    yield aborted("round-only-needed", "The feature is named, with no round.", table, malformed)
    table = in_round(signs=False).amend(lambda entry: entry.needs.remove("deal_streams"))
    about = "The game claims to go by move, so that its auctions would change its deals."
    yield aborted("round-by-move", about, table, malformed)


def crooked_rounds():
    malformed = unsound("MALFORMED_REQUEST", 1)
    about = "Ann promises a cut, as if it would count."
    yield aborted("round-promise", about, in_round().sit(0), malformed)
    about = "Ann promises no cut, in a game that is in no round."
    yield aborted("no-promise", about, Table().sit_with_no_cut(0), malformed)

    signed = in_round().sit(0).entry(1).signed
    table = in_round().sit_with_no_cut(0, signed=signed)
    about = "Ann has signed a promise of a cut, and the entry leaves it out."
    yield aborted("round-promise-dropped", about, table, wrong_signature(1))

    cut = {"cut": cut_numbered(0), "deals": False}
    table = in_round().sit_with_no_cut(0).cut(0, **cut)
    about = "Ann cuts while a seat is empty."
    yield aborted("round-early-cut", about, table, unsound("AWAITING_PLAYERS", 2))
    table = dealt().cut(0, **cut)
    yield aborted("round-cut", "Ann cuts after the deal.", table, unsound("NO_EFFECT", 3))

    table = dealt().sit_with_no_cut(0)
    about = "Ann sits down again after the deal."
    yield aborted("round-sits-again", about, table, unsound("ROSTER_CLOSED", 3))

    table = in_round().act("leave", 0, HOST).act("leave", 1, HOST).dealing()
    about = "The host hands every seat to the bot, and it deals."
    yield aborted("round-of-bots", about, table, unsound("AWAITING_PLAYERS", 2))

    table = dealt().act("bid 1", answers=1)
    about = "The first bid answers Ann's sitting, which came before the deal."
    yield aborted("round-before-the-deal", about, table, unsound("STALE_SIGNATURE", 3))

    table = in_round(deals_at_once=True)
    about = "Players sign, but entry 0 deals."
    yield aborted("round-deals-at-once", about, table, unsound("WRONG_DEAL", 0))
    table = in_round().sit_with_no_cut(0).dealing()
    about = "The deal comes while Bo's seat is empty."
    yield aborted("round-early-deal", about, table, unsound("WRONG_DEAL", 1))
    about = "The roster closes, and nothing is dealt."
    yield aborted("round-no-deal", about, seated(), unsound("WRONG_DEAL", 2))
    table = seated().dealing(messages.seed(GAME_ID, SECRET, {}))
    about = "The seed mixes in the game's id, so that no other table has these deals."
    yield aborted("round-own-seed", about, table, unsound("WRONG_DEAL", 2))


def round_cases():
    for group in (sound_rounds, malformed_rounds, crooked_rounds):
        yield from group()
