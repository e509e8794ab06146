"""A position must survive as a state and as a sheet, and any seat may give up in it."""

from dataclasses import fields
from functools import cached_property

from tablewright import plugin
from tablewright.engine.actions import format_action
from tablewright.engine.game import RESIGN, Game
from tablewright.engine.open_state import read_state
from tablewright.games.plugins.moves import Dealt
from tablewright.games.plugins.table import PluginTable
from tablewright.games.refusal import Refusal
from tablewright.sheets.open_start import start_from_sheet
from tablewright.testing._facts import difference, state_of
from tablewright.testing._playing import Playthrough, Step

__tracebackhide__ = True


def check_state(played: Playthrough, step: Step) -> None:
    _check_fields(step)
    _check_reads_back(step.after)


def _check_reads_back(game: Game) -> None:
    state = state_of(game)
    try:
        again = state_of(read_state(state))
    except Refusal as refusal:
        raise AssertionError(
            f"The game reached a position that `check` refuses. {refusal.message}"
        ) from refusal.__cause__
    if found := difference({"state": state}, {"state": again}):
        raise AssertionError(f"A state was read back, and {found}. `check` must change nothing.")


def _check_fields(step: Step) -> None:
    """The engine would drop an attribute that is no field in silence, so watch a table of our own."""
    game = step.before.copy()
    if not isinstance(game.table, PluginTable):
        return
    table = game.table.position.table()
    if step.action is None:
        table = type(table)(table.players, table.rules, [0] * table.players)
        table.start()
    else:
        list(table.apply(format_action(game.ruleset, step.action)) or ())
        game.act(None, step.action)
    _check_attributes(table)
    for deal in [event for event in step.events if isinstance(event, Dealt)]:
        table = game.table.position.table()
        list(table.receive(deal.items.copy()) or ())
        _check_attributes(table)
        game.receive(deal, [])


def _check_attributes(table: plugin.Table) -> None:
    kept = {each.name for each in fields(table)}
    for name in sorted(vars(table).keys() - kept):
        if not isinstance(getattr(type(table), name, None), cached_property):
            raise AssertionError(
                f"`self.{name}` is no field, so it is lost after every move. Declare it in the "
                "class, with a type and a default."
            )


def check_resigning(played: Playthrough, step: Step) -> None:
    if step.after.outcome is not None:
        return
    for seat in range(played.players):
        game = step.after.copy()
        game.apply(seat, RESIGN)
        assert game.outcome is not None
        if game.table.side_of(seat) in game.outcome.winners:
            raise AssertionError(
                f"Seat {seat} resigned here, and its side won. `winners` must leave out the side of "
                "the seat `resigned`."
            )


def check_sheet(played: Playthrough) -> None:
    last = played.steps[-1]
    with played.at(last):
        try:
            replayed = start_from_sheet(
                "\n".join(played.sheet(last)), last.after.chance.reveal()
            ).game
        except Refusal as refusal:
            raise AssertionError(
                f"The game's sheet cannot be read. {refusal.message}\n"
                '`read_words` must accept every action, and with the verb "deal" the items of every deal.'
            ) from refusal.__cause__
        replayed.given_names = []  # A sheet spells out the default names.
        if found := difference({"state": state_of(last.after)}, {"state": state_of(replayed)}):
            raise AssertionError(f"The game's sheet replays to another game: {found}.")
