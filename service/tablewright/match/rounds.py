"""A round: games that share one seed, and so their deals. Each one's setup lists them all."""

from typing import Final

from tablewright.wording import counted

SAME_DEALS: Final = "same_deals"
"""The feature that a game of a round needs."""

MAX_GAMES: Final = 256
"""In a round, and in any call that creates games."""

_MOST_NAMED: Final = 8


def still_running(game_ids: list[str]) -> str:
    """What a secret waits for.

    >>> still_running(["3fa8", "90c1"])
    'the end of 2 games of its round: 3fa8, 90c1'
    """
    named = ", ".join(game_ids[:_MOST_NAMED]) + (" and more" if game_ids[_MOST_NAMED:] else "")
    return f"the end of {counted(len(game_ids), 'game')} of its round: {named}"
