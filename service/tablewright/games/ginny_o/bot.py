"""A player that weighs a play's points against what its tiles might make later.

Worth is counted in tenths of a point, so that every platform comes to the same choice.
"""

from typing import Final

from tablewright.games.cards import JOKER, Card, Cards, cards_in, mask_of, only, without_lowest
from tablewright.games.ginny_o.actions import DONE, PASS, Exchange, Play
from tablewright.games.ginny_o.board import NO_SECTION, Board, Section
from tablewright.games.ginny_o.fillings import Filling, fill_slots
from tablewright.games.ginny_o.melds import MELDS_HOLDING, SHORTEST, Meld
from tablewright.games.ginny_o.placing import judge
from tablewright.games.ginny_o.scoring import VALUES, rack_value
from tablewright.games.ginny_o.slots import Slot
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.table_rules import Rules
from tablewright.games.ginny_o.tiles import RACK_SIZE, apart_from, without
from tablewright.games.table import Action

_POINT: Final = 10
_JOKER_WORTH: Final = 25 * _POINT
_FRESH_TILE_WORTH: Final = 2 * _POINT
_PLAYS_TRIED: Final = 6

# In percent, how likely a meld is to be played if the rack has two of its tiles and the third is...
_IF_HELD: Final = 90
_IF_ON_THE_BOARD: Final = 25
_IF_UNSEEN: Final = 20


class _Choice:
    def __init__(self, points: int, slot: Slot, filling: Filling) -> None:
        self.points = points
        self.slot = slot
        self.filling = filling
        self.worth = 0
        """Of its points, of any later plays of the turn, and of the tiles that are then left."""

    def play(self, board: Board) -> Play:
        return self.slot.play(min(self.filling.melds, key=_cards), self.filling.tiles, board)

    def kept(self, rack: list[Card]) -> list[Card]:
        return without(rack, sorted(self.filling.tiles))


class _Outlook:
    """What the tiles of a rack are worth if they are kept."""

    def __init__(self, table: GinnyOTable, box_size: int) -> None:
        self._on_board = mask_of([table.board.cards[square] for square in table.board.covered])
        self._unseen = mask_of(table.box)
        self._box_size = box_size

    def tile_worth(self, tile: Card, kept: list[Card]) -> int:
        """Its share of the shortest melds that it could make with another kept tile."""
        if tile == JOKER:
            return _JOKER_WORTH
        held = mask_of(kept)
        worth = 0
        for mask, points in _MELDS_WITH[tile]:
            lacking = apart_from(mask, held)
            if not lacking:
                worth += points * _IF_HELD
            elif not without_lowest(lacking):  # It lacks one card.
                worth += points * _IF_ON_THE_BOARD if lacking & self._on_board else 0
                worth += points * _IF_UNSEEN if lacking & self._unseen else 0
        return worth * _POINT // (100 * SHORTEST)

    def rack_worth(self, kept: list[Card]) -> int:
        """The emptier the box, the more a kept tile is a debt and the less it is a hope."""
        hope = _FRESH_TILE_WORTH * min(RACK_SIZE - len(kept), self._box_size)
        for tile in kept:
            hope += self.tile_worth(tile, kept)
        left = min(self._box_size, RACK_SIZE)
        debt = rack_value(kept) * _POINT // 2
        return (hope * (left + 1) - debt * (RACK_SIZE - left)) // (RACK_SIZE + 1)


def _melds_with(card: Card) -> list[tuple[Cards, int]]:
    """The cards and the plain points of each shortest meld that holds a card."""
    points = {
        meld.mask: sum([VALUES[meld.kind][each] for each in cards_in(meld.mask)])
        for by_card in MELDS_HOLDING[SHORTEST]
        for meld in by_card[card]
    }
    return sorted(points.items())


_MELDS_WITH: Final = [_melds_with(card) for card in range(JOKER)]


class _Planner:
    """Chooses a play by what the whole turn is then worth."""

    def __init__(self, rules: Rules, outlook: _Outlook) -> None:
        self._rules = rules
        self._outlook = outlook

    def best(self, board: Board, rack: list[Card], section: Section, tries: int) -> _Choice | None:
        """Under `several_plays`, it looks at what could follow each of the `tries` best plays."""
        choices = self._best_use_of_each_handful(board, rack, section)
        for choice in choices:
            choice.worth = choice.points * _POINT + self._outlook.rack_worth(choice.kept(rack))
        if self._rules.several_plays:
            for choice in sorted(choices, key=_worth, reverse=True)[:tries]:
                self._play_on(board, rack, choice)
        return max(choices, key=_worth) if choices else None

    def _play_on(self, board: Board, rack: list[Card], choice: _Choice) -> None:
        play, board = choice.play(board), board.copy()
        section = judge(board, play, self._rules.extensions_rescore, NO_SECTION).section
        board.lay(play.placements, section)
        following = self.best(board, choice.kept(rack), section, 1)
        if following is not None:
            choice.worth = max(choice.worth, choice.points * _POINT + following.worth)

    def _best_use_of_each_handful(
        self, board: Board, rack: list[Card], section: Section
    ) -> list[_Choice]:
        choices: dict[int, _Choice] = {}
        filled = fill_slots(board, rack, self._rules.extensions_rescore, section)
        for slot, by_points in filled.items():
            for points, fillings in by_points.items():
                for filling in fillings:
                    handful = _in_any_order(filling.tiles)
                    known = choices.get(handful)
                    if known is None or points > known.points:
                        choices[handful] = _Choice(points, slot, filling)
        return list(choices.values())


def _in_any_order(tiles: list[Card]) -> int:
    """A key for some tiles. Only the joker can repeat, and it is the highest, so a sum will do."""
    key = 0
    for tile in tiles:
        key += only(tile)
    return key


def _cards(meld: Meld) -> list[Card]:
    return meld.cards


def _worth(choice: _Choice) -> int:
    return choice.worth


def suggest(table: GinnyOTable, seat: int, box_size: int) -> Action:
    """`table` is read from the seat's view, so its box holds all that the seat cannot see."""
    board, rack = table.board, table.racks[seat]
    outlook = _Outlook(table, box_size)
    best = _Planner(table.rules, outlook).best(board, rack, table.turn_section, _PLAYS_TRIED)
    if best is not None and not _saves_its_joker(table, rack, best, outlook):
        return best.play(board)
    if table.has_played():
        return DONE
    return Exchange(_discards(rack, outlook)) if table.drew else PASS


def _saves_its_joker(
    table: GinnyOTable, rack: list[Card], best: _Choice, outlook: _Outlook
) -> bool:
    """The one reason to pass up a play: each needs a joker, and the best is not worth one.

    Holding a meld back for a better square would score a little more, but is baffling as a hint.
    """
    if JOKER not in best.filling.tiles or best.points * _POINT >= _JOKER_WORTH:
        return False
    plain = [tile for tile in rack if tile != JOKER]
    if fill_slots(table.board, plain, table.rules.extensions_rescore, table.turn_section):
        return False
    if table.has_played():
        return outlook.rack_worth(rack) > best.worth
    # Waiting for a better play must end, or two patient seats would idle the game away.
    patience = min(2, table.rules.idle_round_limit - 1) * table.players
    if not table.drew or table.idle_turns >= patience:
        return False
    return outlook.rack_worth(without(rack, _discards(rack, outlook))) > best.worth


def _discards(rack: list[Card], outlook: _Outlook) -> list[Card]:
    """Second copies, and each tile that promises less than a fresh one. At least the worst tile."""
    kept = [tile for place, tile in enumerate(rack) if tile == JOKER or tile not in rack[:place]]
    while kept:
        worths = [outlook.tile_worth(tile, kept) for tile in kept]
        if len(kept) < len(rack) and min(worths) >= _FRESH_TILE_WORTH:
            break
        del kept[worths.index(min(worths))]
    return without(rack, kept)
