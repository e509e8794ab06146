"""Games to show, and a way to run `replay` on them in this process."""

from functools import cache, partial
from itertools import count

from click.testing import CliRunner

from tablewright.cli import main
from tablewright.engine.advice import suggest
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.sheets.open_start import start_from_deal
from tablewright.v1.log_pb2 import SENDER_HOST, SENDER_SEAT
from tests.games.playing import sheet_from
from tests.replay.signed_games import Signed, rewritten

DEAL = """game pepper
players North East South West
dealer West
hand North JH JD AH KH AS 9C
hand East QH 9H KS QS AC KC
hand South TH AD KD JS TS QC
hand West QD TD 9D 9S JC TC
"""

# North & South take every trick but the last.
TRICKS = """North trump H
North play JH
East play 9H
South play TH
West play 9D
North play JD
East play QH
South play TS
West play TD
North play AH
East play QS
South play JS
West play QD
North play KH
East play KC
South play KD
West play TC
North play AS
East play KS
South play AD
West play 9S
North play 9C
East play AC
South play QC
West play JC
"""

AUCTION = "North bid 4\nEast pass\nSouth pass\nWest pass\n"
HAND = DEAL + AUCTION + TRICKS
NEXT_DEAL = DEAL[DEAL.index("dealer") :].replace("dealer West", "dealer North")
REVOKE = DEAL + AUCTION + "North trump H\nNorth play JH\nEast play KS\n"
THROWN_IN = DEAL + AUCTION.replace("bid 4", "pass")

# The worked scores of the rules, in order.
WORKED = """game ginny-o
players North South
first North
rack North 7H 8H 9H 7S 7D QH KH
rack South TH JH AC AD JK 2S 4S
North draw AH
North play 7H@g8 8H@h8 9H@i8
North draw 2C 3D
South draw 6C
South play TH@j8 JH@k8
South draw 9D
North draw 5S
North play 7S@g7 7D@g6
North draw 9C
South draw KC
South play AC@c3 AD@d3 JK=AS@e3
South draw QD 6D
North draw 4D
North play QH@l8 KH@m8 AH@n8
North draw JS TC
South draw 8C
South exchange 2S 4S
South draw 5D
North draw 3C
"""

HOSTILE_NAMES = [
    "</script><img src=x onerror=alert(1)>",
    "[red]<1>[JH]$game<!--<script>",
    "\x1b[2J\x9b31m\x07",
    "\u202eevil\u2066\n",
]

ALIKE_NAMES = ("Christopher Anderson", "عبد الرحمن بن محمد الهاشمي", "South", "Christopher Andrews")

MIDNIGHT_MS = 1_772_409_600_000  # 2 March 2026.


@cache
def bot_sheet(ruleset, players, names=(), seed=b"show", **rules):
    game = new_game(find_ruleset(ruleset), players, list(names), rules)
    return sheet_from(start_from_deal(game, seed), suggest)


def disputed():
    """The host sends Ann's bid, trump and lead, and Cy's card. Move N is N seconds past midnight."""
    games = (Signed("pepper", ["Ann", "Bo", "Cy"], seed) for seed in count())
    signed = next(each for each in games if each.game.turn() == 0)
    for move, action in enumerate(["bid 4", "pass", "pass", "trump H", None, None, None], 1):
        sender = SENDER_HOST if move in (1, 4, 5, 7) else SENDER_SEAT
        signed.act(action or suggest(signed.game), sender=sender)
    for move in range(len(signed.links)):
        time_ms = MIDNIGHT_MS + (1000 * move or -1)
        signed.links = rewritten(signed.links, move, partial(_set, time_ms=time_ms))
    return signed


def from_a_later_release(folder):
    """A record whose third move has a kind of sender that is not known yet."""
    signed = disputed()
    signed.links = rewritten(signed.links, 3, partial(_set, sender=9))
    return signed.save(folder / "later.jsonl")


def _set(entry, **fields):
    for name, value in fields.items():
        setattr(entry, name, value)


def replay(sheet, *arguments, env=None, charset="utf-8"):
    """With no sheet, the arguments name the source."""
    source = [] if sheet is None else ["-"]
    return CliRunner(charset=charset).invoke(
        main,
        ["replay", *map(str, arguments), *source],
        input=sheet and sheet.encode(),
        env={"NO_COLOR": None, "FORCE_COLOR": None, "COLUMNS": "80"} | (env or {}),
        catch_exceptions=False,
    )


def lines(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]
