"""The quick bot's weights, for two, three and four players. scripts/fit_pepper.py writes this."""

from typing import Final

_HAND: Final = {
    "at no trump: ace": (10, 21, 9),
    "at no trump: ace and king": (20, 38, 19),
    "at no trump: card under ace": (5, 7, 4),
    "at no trump: card under ace and king": (11, 20, 10),
    "at no trump: guarded king": (9, 11, 2),
    "at no trump: guarded queen": (6, 3, 2),
    "at no trump: void": (1, 1, 0),
    "beside few trumps: ace": (11, 20, 7),
    "beside few trumps: ace and king": (17, 27, 8),
    "beside few trumps: card under ace": (1, 0, -1),
    "beside few trumps: card under ace and king": (2, 2, 0),
    "beside few trumps: guarded king": (8, 8, 1),
    "beside few trumps: guarded queen": (4, 4, 1),
    "beside few trumps: void": (3, 6, 4),
    "beside many trumps: ace": (13, 24, 10),
    "beside many trumps: ace and king": (22, 42, 15),
    "beside many trumps: card under ace": (2, 4, 3),
    "beside many trumps: card under ace and king": (1, 15, 0),
    "beside many trumps: guarded king": (8, 15, 3),
    "beside many trumps: guarded queen": (7, 16, 0),
    "beside many trumps: void": (6, 6, 4),
    "beside some trumps: ace": (11, 20, 8),
    "beside some trumps: ace and king": (19, 37, 12),
    "beside some trumps: card under ace": (2, 3, 1),
    "beside some trumps: card under ace and king": (5, 12, 4),
    "beside some trumps: guarded king": (8, 14, 3),
    "beside some trumps: guarded queen": (8, 13, 1),
    "beside some trumps: void": (5, 7, 3),
    "no trump": (-28, -64, -15),
    "trump: ace": (5, 6, 3),
    "trump: both jacks": (1, 5, 3),
    "trump: jack": (11, 22, 10),
    "trump: king": (2, 2, 1),
    "trump: length 1": (-48, -82, -32),
    "trump: length 2": (-28, -62, -12),
    "trump: length 3": (-13, -39, -4),
    "trump: length 4": (-2, -21, 4),
    "trump: length 5": (8, -3, 11),
    "trump: length 6": (17, 15, 20),
    "trump: other jack": (8, 15, 5),
    "trump: top three": (-4, -2, 0),
}

_AUCTION: Final = {
    "shutting out": (140, 200, 120),
    "waiting": (-250, -160, 50),
    "caution": (-90, -420, 60),
    "opponent passed": (0, 0, 0),
    "opponent bid": (-3, -3, -3),
    "opponent's level": (-1, -2, -1),
    "defending": (32, 24, 24),
    "defending a level": (6, 22, 6),
    "defending share": (-4, -4, -4),
    "partner passed": (0, 0, 0),
    "partner bid": (0, 0, 4),
    "partner's level": (0, 0, 2),
    "supporting": (0, 0, 14),
    "supporting a level": (0, 0, 18),
    "supporting share": (0, 0, 6),
}

LAST_AUCTION: Final = {
    "shutting out": 320,
    "waiting": 20,
    "caution": 60,
    "opponent passed": 4,
    "opponent bid": -3,
    "opponent's level": -2,
    "defending": 32,
    "defending a level": 14,
    "defending share": -4,
    "partner passed": 0,
    "partner bid": 0,
    "partner's level": 0,
    "supporting": 0,
    "supporting a level": 0,
    "supporting share": 0,
}
"""For three players, in a hand in which one of them can reach the target."""

NEEDED: Final = {
    2: [-41, -26, -12, 0, 12, 24, 37, 52],
    3: [-51, -31, -10, 10, 31, 52, 75, 97],
    4: [-37, -19, -6, 6, 19, 34],
}
"""The strength that has an even chance of at least one trick, at least two, and so on."""

HAND: Final = {n: {name: row[n - 2] for name, row in _HAND.items()} for n in NEEDED}
AUCTION: Final = {n: {name: row[n - 2] for name, row in _AUCTION.items()} for n in NEEDED}
