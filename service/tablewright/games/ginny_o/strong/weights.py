"""The weight of each feature in valuation.py, in hundredths of a point, at each of `BOX_SIZES`.

scripts/fit_ginny_o.py fits them to the bot's games against itself, and prints these tables.
"""

from typing import Final

BOX_SIZES: Final = [0, 1, 8, 30]
"""The tiles left in the box after the turn. Between two of these sizes, a weight changes evenly."""

TWO_PLAYERS: Final = {
    "prospect": [33, 27, 57, 55],
    "threat": [-122, -137, -226, -210],
    "constant": [741, 1262, 1968, 1895],
    "tiles_kept": [-234, -235, -335, -162],
    "second_copies": [0, 0, 0, 0],
    "returned_value": [-60, -85, -37, 10],
    "jokers": [2350, 3252, 4199, 2042],
    "value": [-28, -34, 9, 63],
    "rival_jokers": [-2207, -4768, -2357, -9427],
    "rival_value": [41, 45, 20, -87],
    "ready": [47, 52, 26, 13],
    "one_short": [-1, 1, 23, 14],
    "two_short": [20, 16, 27, -27],
    "stranded_value": [-49, -56, -46, 35],
}

MORE_PLAYERS: Final = {
    "prospect": [1, 39, 49, 54],
    "threat": [-104, -112, -116, -165],
    "constant": [1437, 33, -243, 2307],
    "tiles_kept": [-128, 148, 19, 8],
    "second_copies": [-176, -202, -167, -321],
    "returned_value": [-19, -27, -11, 15],
    "jokers": [1781, 2874, 3247, 2825],
    "value": [-69, -29, -11, 50],
    "rival_jokers": [-2363, -3192, -3233, -10645],
    "rival_value": [63, 25, 9, -95],
    "ready": [72, 53, 42, 19],
    "one_short": [2, -4, 3, 10],
    "two_short": [-9, -5, 5, -16],
    "stranded_value": [-27, -42, -40, 5],
}
