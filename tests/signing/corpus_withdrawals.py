"""The corpus's games that go on without a seat."""

from tests.signing.corpus_cases import NO_PLUGIN, SOUND, aborted, unsound
from tests.signing.corpus_writer import Table


def knuckles():
    """The deal is at position 4, and Ann is to move."""
    return Table("knuckles", 4, bots=[2, 3]).dealt()


def without_bo():
    return knuckles().act("resign", 1)


def withdrawal_cases():
    about = "Bo resigns out of turn, and the others play on."
    yield aborted("plug-in-withdrawal", about, without_bo().play(3), SOUND, NO_PLUGIN)

    about = "Bo has signed a move from before Ann resigned."
    table = knuckles().act("resign", 0)
    table.act(table.hint(), answers=4)
    yield aborted("plug-in-unseen-withdrawal", about, table, unsound("STALE_SIGNATURE", 6))

    about = "Bo hands his seat to the bot after he has resigned."
    table = without_bo().act("leave", 1)
    yield aborted("plug-in-withdrawn-leaves", about, table, unsound("ILLEGAL_ACTION", 6))

    about = "Bo resigns, and the event says that Ann has."
    table = without_bo().amend(lambda entry: setattr(entry.events[0].plugin.withdrew, "seat", 0))
    yield aborted("plug-in-other-withdraws", about, table, unsound("WRONG_EVENTS", 5))

    about = "Ann's move tells that Bo has resigned."
    table = knuckles().play(1).adding({"plugin": {"withdrew": {"seat": 1}}})
    yield aborted("plug-in-move-withdraws", about, table, unsound("WRONG_EVENTS", 5))
