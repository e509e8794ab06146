"""Table rules as text, the form in which callers, score sheets and the log give them."""

from typing import Final

from tablewright.games.refusal import Reason, Refusal, quote

_TRUTHS: Final = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class TableRule:
    def __init__(self, name: str, default: str, description: str, is_grid: bool = False) -> None:
        self.name = name
        self.default = default
        self.description = description
        self.is_grid = is_grid
        """Whether it has rows, joined by `/`. A sheet gives each row a line of its own."""

    def text(self, given: dict[str, str]) -> str:
        return given.get(self.name, self.default).strip()

    def number(self, given: dict[str, str], low: int, high: int) -> int:
        text = self.text(given)
        if text.isascii() and text.isdigit() and len(text) < 10 and low <= int(text) <= high:
            return int(text)
        raise self.refusal(text, f"a whole number from {low} to {high}")

    def truth(self, given: dict[str, str]) -> bool:
        text = self.text(given)
        if text.lower() not in _TRUTHS:
            raise self.refusal(text, "true or false")
        return _TRUTHS[text.lower()]

    def refusal(self, text: str, expected: str) -> Refusal:
        return Refusal(
            Reason.BAD_TABLE_RULE, f"The rule {self.name} must be {expected}, not {quote(text)}."
        )
