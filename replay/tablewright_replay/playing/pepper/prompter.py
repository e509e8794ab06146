"""Pepper's prompter."""

from typing import Final

from tablewright.facade.commands import either
from tablewright.facade.rules import parse_card
from tablewright.facade.telling import wording
from tablewright.v1.pepper_pb2 import PEPPER_PHASE_AUCTION, PEPPER_PHASE_TRUMP
from tablewright_replay.playing.prompter import Prompter
from tablewright_replay.renderers.scene import Scene

_NO_TRUMP: Final = ("n", "no", "no-trump", "no-trumps")
"""Beside the spellings that the notation has."""


class PepperPrompter(Prompter):
    def question(self, scene: Scene) -> str:
        view = scene.view.pepper
        if view.phase == PEPPER_PHASE_TRUMP:
            return "Name trump: clubs, diamonds, hearts, spades or none."
        choices = [text.split()[-1] for text in self._legal_texts()]
        if view.phase == PEPPER_PHASE_AUCTION:
            return _ask_for_bid(choices)
        if not view.tricks or view.tricks[-1].HasField("winner"):
            return f"Lead a card, as in `{choices[0]}`."
        if len(choices) == len(view.hand):
            return f"Play any card, as in `{choices[0]}`."
        return f"Follow suit: play {either([wording.card(parse_card(each)) for each in choices])}."

    def forms(self, scene: Scene) -> list[tuple[str, str]]:
        return [*super().forms(scene), ("3, big, hearts, h", "the same, without `bid` or `trump`")]

    def _expand(self, words: list[str], scene: Scene) -> str | None:
        """No word fits two verbs, so one out of its phase gets the rules' own refusal."""
        said = " ".join(words)
        if said.lower().removeprefix("trump ") in _NO_TRUMP:
            return "trump none"
        for text in (f"bid {said}", f"trump {said}", f"play {said}"):
            if self._is_notation(text):
                return text
        if self.is_move(said):
            return None
        # It is no move, but with the verb that is due its refusal says what is wanted.
        phase = scene.view.pepper.phase
        if phase == PEPPER_PHASE_AUCTION:
            return f"bid {said}" if words[0].isdecimal() else None
        return f"trump {said}" if phase == PEPPER_PHASE_TRUMP else f"play {said}"


def _ask_for_bid(choices: list[str]) -> str:
    """
    >>> _ask_for_bid(["pass", "3", "4", "5", "small", "big"])
    'Bid 3 to 5, small or big, or pass.'
    """
    numbers = [choice for choice in choices if choice.isdecimal()]
    peppers = [choice for choice in choices if choice.isalpha() and choice != "pass"]
    if len(numbers) > 2:
        numbers = [f"{numbers[0]} to {numbers[-1]}"]
    otherwise = ", or pass." if "pass" in choices else ". The dealer may not pass."
    return f"Bid {either(numbers + peppers)}{otherwise}"


PROMPTER: Final = PepperPrompter
