"""The `GinnyOState` message. docs/ginny-o.md lists what reading one checks."""

from typing import Final

from tablewright.games.cards import ACE, JOKER, SPADES, Card, card_name, card_of
from tablewright.games.ginny_o.actions import find_square
from tablewright.games.ginny_o.board import NO_SECTION, Board, Section
from tablewright.games.ginny_o.board_message import read_board, write_board
from tablewright.games.ginny_o.layout import DEFAULT_LAYOUT, parse_layout
from tablewright.games.ginny_o.scoring import rack_value
from tablewright.games.ginny_o.table import GinnyOTable, Phase
from tablewright.games.ginny_o.table_rules import DEFAULT_RULES, MAX_IDLE_ROUNDS, Rules
from tablewright.games.ginny_o.tiles import (
    MOST_PLAYERS,
    MOST_TILES,
    RACK_SIZE,
    copies_in_game,
    is_tile,
)
from tablewright.games.refusal import Refusal, impossible_state, quote, within
from tablewright.v1 import ginny_o_pb2
from tablewright.wire import readers, writers

_AT_ACTION: Final[int] = ginny_o_pb2.GINNY_O_PHASE_ACTION
_AT_END: Final[int] = ginny_o_pb2.GINNY_O_PHASE_OVER
_AT_DRAW: Final[int] = ginny_o_pb2.GINNY_O_PHASE_DRAW

# No board lets a play score this for each of its tiles, so play cannot lead out of the bounds.
_MOST_POINTS_A_TILE: Final = 1_000_000
_DEAREST_RACK: Final = rack_value([card_of(ACE, SPADES)] * RACK_SIZE)


def write_rules(rules: Rules, with_default_board: bool) -> bytes:
    rows = rules.layout.rows
    return writers.ginny_o_rules(
        board=rows if with_default_board or rows != DEFAULT_LAYOUT.rows else [],
        extensions_rescore=rules.extensions_rescore,
        idle_round_limit=rules.idle_round_limit,
        several_plays=rules.several_plays,
    )


_DEFAULT_RULES: Final = write_rules(DEFAULT_RULES, with_default_board=False)


def phase_number(table: GinnyOTable) -> int:
    if table.phase is Phase.ACTION:
        return _AT_ACTION
    return _AT_END if table.phase is Phase.OVER else _AT_DRAW


def turn_section_name(table: GinnyOTable) -> str:
    return table.board.name_of(table.turn_section) if table.has_played() else ""


def write_racks(racks: list[list[Card]]) -> list[bytes]:
    return [writers.cards(cards=rack) for rack in racks]


def write_state(table: GinnyOTable) -> bytes:
    rules = _DEFAULT_RULES if table.rules is DEFAULT_RULES else write_rules(table.rules, False)
    return writers.ginny_o_state(
        rules=None if rules == _DEFAULT_RULES else rules,
        scores=table.scores,
        board=write_board(table.board),
        racks=write_racks(table.racks),
        phase=phase_number(table),
        turn=table.seat,
        drew=table.drew,
        idle_turns=table.idle_turns,
        passes=table.passes,
        turn_section=turn_section_name(table),
    )


def read_state(written: bytes) -> GinnyOTable:
    state = readers.GinnyOState(written)
    table = seat_table(len(state.racks), read_rules(state.rules), state.board)
    give_racks(table, [readers.Cards(rack).cards for rack in state.racks])
    table.scores, table.seat, table.drew = state.scores, state.turn, state.drew
    table.idle_turns, table.passes = state.idle_turns, state.passes
    table.turn_section = read_turn_section(table, state.turn_section)
    resume(table, state.phase)
    return table


def read_rules(written: bytes | None) -> Rules:
    if written is None:
        return DEFAULT_RULES
    given, layout = readers.GinnyORules(written), DEFAULT_LAYOUT
    if given.board and given.board != layout.rows:
        try:
            layout = parse_layout("/".join(given.board))
        except Refusal as refusal:
            raise impossible_state(f"its rules give no board ({refusal.message})") from None
    limit = given.idle_round_limit or DEFAULT_RULES.idle_round_limit
    within("idle_round_limit", limit, 1, MAX_IDLE_ROUNDS)
    return Rules(layout, given.extensions_rescore, limit, given.several_plays)


def read_turn_section(table: GinnyOTable, name: str) -> Section:
    if not name:
        return NO_SECTION
    if not table.rules.several_plays:
        raise impossible_state("`turn_section` is set without the table rule several_plays")
    layout, found = table.board.layout, find_square(name)
    if found is None or found[0] >= layout.height or found[1] >= layout.width:
        raise impossible_state(f"`turn_section` is {quote(name)}, which is no square of the board")
    section = table.board.sections[found[0] * layout.width + found[1]]
    if section == NO_SECTION:
        raise impossible_state(f"`turn_section` is {quote(name)}, where there is no tile")
    return section


def seat_table(players: int, rules: Rules, board: bytes | None) -> GinnyOTable:
    """`board` is an encoded `GinnyOBoard`."""
    if not 2 <= players <= MOST_PLAYERS:
        raise impossible_state(f"Ginny-O has 2 to {MOST_PLAYERS} racks, not {players}")
    return GinnyOTable(rules, players, read_board(board, rules.layout))


def give_racks(table: GinnyOTable, racks: list[list[Card]]) -> None:
    """Set the racks, and the box that they and the board leave."""
    for seat, rack in enumerate(racks):
        if len(rack) > MOST_TILES:
            raise impossible_state(f"seat {seat} holds {len(rack)} tiles, more than a rack can")
        for tile in rack:
            if not is_tile(tile):
                raise impossible_state(f"seat {seat} holds card number {tile}, which is no tile")
        rack.sort()
    table.racks = racks
    table.box = _box_left_by(table.board, racks)


def _box_left_by(board: Board, racks: list[list[Card]]) -> list[Card]:
    left = copies_in_game(len(racks))
    for square in board.covered:
        _take_one(left, board.cards[square])
    for square in board.jokers:  # It is not the card that it stands for.
        left[board.cards[square]] += 1
        _take_one(left, JOKER)
    for rack in racks:
        for tile in rack:
            _take_one(left, tile)
    box = []
    for tile, unplaced in enumerate(left):
        if unplaced < 0:
            copies = copies_in_game(len(racks))[tile]
            raise impossible_state(
                f"{card_name(tile)} appears {copies - unplaced} times, and the game has {copies}"
            )
        for _ in range(unplaced):
            box.append(tile)
    return box


def _take_one(left: list[int], tile: Card) -> None:
    left[tile] = left[tile] - 1  # Compiled, `-=` on an item is generic and several times slower.


def resume(table: GinnyOTable, phase: int) -> None:
    """Set the phase, and check that the turn, the counts and the scores agree with it."""
    idle_limit = table.rules.idle_round_limit * table.players
    within("turn", table.seat, 0, table.players - 1)
    within("idle_turns", table.idle_turns, 0, idle_limit)
    within("passes", table.passes, 0, table.players)
    if phase == _AT_ACTION or phase == ginny_o_pb2.GINNY_O_PHASE_UNSPECIFIED:
        table.phase = Phase.ACTION
    elif phase == _AT_END:
        table.phase = Phase.OVER
    elif phase == _AT_DRAW:
        table.phase = _draw_due(table)
    else:
        raise impossible_state(f"{phase} is no phase")
    _check_turn(table)
    _check_rack_sizes(table)
    _check_scores(table)
    _settle_ending(table)


def _draw_due(table: GinnyOTable) -> Phase:
    if not table.box:
        raise impossible_state("a draw is due from an empty box")
    if not table.board.covered and not table.idle_turns and not all(table.racks):
        return Phase.RACKS if table.seat or any(table.racks) else Phase.FIRST_SEAT
    return Phase.REFILL if len(table.racks[table.seat]) < RACK_SIZE else Phase.DRAW


def _check_turn(table: GinnyOTable) -> None:
    if table.phase is not Phase.ACTION and table.drew:
        raise impossible_state("`drew` is set although no seat is to act")
    if table.phase is not Phase.ACTION and table.has_played():
        raise impossible_state("`turn_section` is set although no seat is to act")
    if table.has_played() and (table.idle_turns or table.passes):
        raise impossible_state("the seat to move has played, so idle_turns and passes must be 0")
    if table.phase is Phase.ACTION and table.box and not table.drew:
        tiles = "" if table.has_played() else f" and give it {MOST_TILES}"
        raise impossible_state(
            f"the box has tiles, so the seat to move has drawn: set `drew`{tiles}"
        )
    # An exchange leaves a tile in the box. So only a play empties it, and only passes can follow.
    if table.box or table.drew:
        if table.passes:
            raise impossible_state("a seat has passed although there were tiles to draw")
    elif table.idle_turns != table.passes:
        raise impossible_state("the box is empty, so idle_turns and passes must be equal")


def _check_rack_sizes(table: GinnyOTable) -> None:
    is_dealing = table.phase is Phase.RACKS or table.phase is Phase.FIRST_SEAT
    for seat, rack in enumerate(table.racks):
        size = MOST_TILES if table.drew and seat == table.seat else RACK_SIZE
        may_be_short = (
            not (table.box or table.drew)
            or (table.phase is Phase.REFILL and seat == table.seat)
            or (is_dealing and not rack)
        )
        if table.has_played() and seat == table.seat:
            size, may_be_short = size - 1, True
        if len(rack) > size or (len(rack) < size and not may_be_short):
            must = f"at most {size}" if may_be_short else str(size)
            raise impossible_state(f"seat {seat} holds {len(rack)} tiles, and must hold {must}")


def _check_scores(table: GinnyOTable) -> None:
    if len(table.scores) != table.players:
        raise impossible_state(f"{table.players} players keep {table.players} scores")
    highest = _MOST_POINTS_A_TILE * (len(table.board.covered) + 1)
    lowest = -_DEAREST_RACK if table.phase is Phase.OVER else 0
    for score in table.scores:
        within("a score", score, lowest, highest)


def _settle_ending(table: GinnyOTable) -> None:
    if table.idle_turns and not table.has_play_left():
        raise impossible_state("no play is left, so the game ended with the last one")
    if table.phase is Phase.REFILL or table.has_played():
        return  # A game ends only between turns.
    table.ended_by = table.ending_due()
    if table.phase is Phase.OVER and table.ended_by is None:
        raise impossible_state("it is over, although no rule has ended the game")
    if table.phase is not Phase.OVER and table.ended_by is not None:
        raise impossible_state(f"the rules have ended the game ({table.ended_by.name})")
