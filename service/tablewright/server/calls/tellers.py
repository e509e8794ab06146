"""The tellers of refereed games. Each needs its players' names, which a sealed state lacks."""

from collections import OrderedDict
from typing import Final

from tablewright.games.telling.teller import Teller
from tablewright.referee.reading.game_reader import GameReader
from tablewright.referee.signed_match import SignedMatch
from tablewright.story.tellers import teller_for
from tablewright.v1.game_pb2 import Setup

KEPT: Final = 4096


class Tellers:
    """Names never change, so a game's first entry is read once while the game is in use."""

    def __init__(self) -> None:
        self._by_game: OrderedDict[tuple[str, bytes], Teller] = OrderedDict()

    async def of(self, signed: SignedMatch, reader: GameReader) -> Teller:
        key = _key(signed)
        if (teller := self._by_game.get(key)) is None:
            return self.add(signed, await reader.setup_of(signed.game_id))
        self._by_game.move_to_end(key)
        return teller

    def add(self, signed: SignedMatch, setup: Setup) -> Teller:
        teller = teller_for(signed.match.game.ruleset, list(setup.players))
        self._by_game[_key(signed)] = teller
        if len(self._by_game) > KEPT:
            self._by_game.popitem(last=False)
        return teller


def _key(signed: SignedMatch) -> tuple[str, bytes]:
    """After a restore, an id may be made again for other players. Its commitment then differs."""
    return signed.game_id, signed.match.game.chance.commitment()
