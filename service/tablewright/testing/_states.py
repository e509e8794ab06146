"""A position must survive as a state and as a sheet."""

from contextlib import suppress
from dataclasses import fields
from functools import cached_property

from tablewright import plugin
from tablewright.engine.actions import format_action
from tablewright.engine.open_state import read_state
from tablewright.games.plugins.moves import Dealt
from tablewright.games.plugins.packing import pack
from tablewright.games.plugins.table import PluginTable
from tablewright.games.refusal import Refusal
from tablewright.sheets.open_start import start_from_sheet
from tablewright.testing._facts import difference, state_of
from tablewright.testing._playing import Playthrough, Step

__tracebackhide__ = True


def check_own_check(played: Playthrough, step: Step) -> None:
    """A server calls `check` after every move, and one refusal would stop a game."""
    if isinstance(step.after.table, PluginTable):
        table = step.after.table.position.table()
        with suppress(Exception):
            table.check()
            if pack(table) == step.after.table.position.state:
                return
    check_reads_back(played, step)


def check_reads_back(played: Playthrough, step: Step) -> None:
    state = state_of(step.after)
    try:
        again = state_of(read_state(state))
    except Refusal as refusal:
        raise AssertionError(
            f"The game reached a position that `check` refuses. {refusal.message}"
        ) from refusal.__cause__
    if found := difference({"state": state}, {"state": again}):
        raise AssertionError(f"A state was read back, and {found}. `check` must change nothing.")


def check_fields(played: Playthrough, step: Step) -> None:
    """The engine would drop an attribute that is no field in silence, so watch a table of our own."""
    game = step.before.copy()
    if not isinstance(game.table, PluginTable):
        return
    table = game.table.position.table()
    if step.action is None:
        table = type(table)(table.players, table.rules, [0] * table.players)
        table.start()
    elif step.seat is None:
        list(table.apply(format_action(game.ruleset, step.action)) or ())
    elif step.after.table.withdrawn() != game.table.withdrawn():
        list(table.go_on_without(step.seat) or ())
    _check_attributes(table)
    deals = [event for event in step.events if isinstance(event, Dealt)]
    if deals and step.action is not None:
        game.act(step.seat, step.action)
    for deal in deals:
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
