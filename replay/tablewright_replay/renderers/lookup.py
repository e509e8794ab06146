"""Finding a game's renderer."""

from importlib import import_module
from typing import Any

from tablewright.facade.rules import Ruleset, find_ruleset
from tablewright.facade.telling import teller_for
from tablewright_replay.renderers.duplicate import Duplicate
from tablewright_replay.renderers.renderer import Renderer


def renderer_for(ruleset: Ruleset[Any], names: list[str]) -> Renderer:
    return _kind_for(ruleset)(teller_for(ruleset, names))


def duplicate_of(ruleset: str) -> Duplicate | None:
    return _kind_for(find_ruleset(ruleset)).duplicate


def _kind_for(ruleset: Ruleset[Any]) -> type[Renderer]:
    """Its folder has the name of the game's field in `game.proto`. All plug-ins share one."""
    kind: type[Renderer] = import_module(f"{__package__}.{ruleset.field}.renderer").RENDERER
    return kind
