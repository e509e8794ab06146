"""Which games shared their deals, as sentences."""

from collections.abc import Iterator

from rich.text import Text

from tablewright.facade.audit import RoundTally, Verdict, waiting_sentence
from tablewright.facade.commands import counted


def round_sentences(verdict: Verdict) -> list[str]:
    """A round goes by the id of its first game."""
    sentences = []
    if verdict.round is not None:
        games = verdict.round.games
        others = counted(len(games) - 1, "other game")
        sentences.append(f"It shares its deals with {others}, in the round of {games[0]}.")
    return sentences + ([waiting_sentence(verdict.waits_for)] if verdict.waits_for else [])


def round_lines(tally: RoundTally) -> Iterator[Text]:
    for games, not_given, not_sound in tally.agreed():
        yield Text(f"These {len(games)} games shared their deals, and no player cut them:")
        lacks = dict.fromkeys(not_given, "  not given, and so not checked")
        lacks |= dict.fromkeys(not_sound, "  not sound, so its deals may differ")
        for game_id in games:
            lack = lacks.get(game_id, "")
            yield Text(f"        {game_id}{lack}", "yellow" if lack else "")
