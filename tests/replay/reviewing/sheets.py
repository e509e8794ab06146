"""Games with known faults."""

from tests.replay.showing.games import AUCTION, DEAL, TRICKS

WRONG_TRUMP = DEAL + AUCTION + "North trump S\n"
"""North holds the four best hearts and one spade. Move 5 is the blunder."""

WRONG_TRUMP_AND_RESIGNED = WRONG_TRUMP + "North resign\n"

# With two tricks to go, West holds the ace of spades and the ace of clubs, and must let one go.
# Nothing that West has seen says which North holds: in one deal a spade, in the other a club.
_GUESS = """game pepper
players North East South West
dealer West
hand North JH JD AH KH QH K{0}
hand East TH 9H 9D TD QD KD
hand South AD 9S JS 9C JC K{1}
hand West AS AC QS QC TS TC
North bid 5
East pass
South pass
West pass
North trump H
North play JH
East play 9H
South play 9S
West play TS
North play JD
East play TH
South play 9C
West play TC
North play AH
East play 9D
South play JS
West play QS
North play KH
East play TD
South play JC
West play QC
North play QH
East play QD
South play AD
West play AS
"""
WRONG_GUESS, RIGHT_GUESS = _GUESS.format("S", "C"), _GUESS.format("C", "S")
THE_GUESS = 25
LAST_TRICK = "North play KS\nEast play KD\nSouth play KC\nWest play AC\n"

ONE_HAND_SHOWN = "".join(
    line
    for line in (DEAL + AUCTION + TRICKS[: TRICKS.index("North play JD")]).splitlines(True)
    if not line.startswith(("hand East", "hand South", "hand West"))
)
