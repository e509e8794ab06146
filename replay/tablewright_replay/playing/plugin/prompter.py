"""The prompter of every plug-in. All that it knows of the game is the legal moves."""

from typing import Final

from tablewright.facade.commands import either, safe
from tablewright_replay.playing.prompter import Prompter
from tablewright_replay.renderers.scene import Scene

_ROOM_FOR_CHOICES: Final = 70


class PluginPrompter(Prompter):
    def question(self, scene: Scene) -> str:
        moves = self._legal_texts()
        if not moves:
            return "The game lists no move for you."
        choices = either([f"`{move}`" for move in moves])
        if len(choices) <= _ROOM_FOR_CHOICES:
            return safe(f"Type {choices}.")
        examples = {move.split()[0]: f"`{move}`" for move in reversed(moves)}
        such_as = either([*reversed(examples.values())])
        return safe(f"Type a move such as {such_as}. `moves` lists them.")


PROMPTER: Final = PluginPrompter
