"""The tellers of refereed games. Each needs its players' names, which a sealed state lacks."""

from collections import OrderedDict
from typing import Final

from tablewright.games.telling.teller import Teller
from tablewright.referee.reading.game_reader import GameReader
from tablewright.referee.signed_match import SignedMatch
from tablewright.story.tellers import teller_for

KEPT: Final = 4096


class Tellers:
    """Names never change, so a game's first entry is read once while the game is in use."""

    def __init__(self) -> None:
        self._by_game: OrderedDict[tuple[str, bytes], Teller] = OrderedDict()

    async def of(self, signed: SignedMatch, reader: GameReader) -> Teller:
        game = signed.match.game
        # After a restore, an id may be made again for other players. Its commitment then differs.
        key = signed.game_id, game.chance.commitment()
        if (teller := self._by_game.pop(key, None)) is None:
            setup, _ = await reader.first(await reader.find(signed.game_id))
            teller = teller_for(game.ruleset, list(setup.players))
        self._by_game[key] = teller
        if len(self._by_game) > KEPT:
            self._by_game.popitem(last=False)
        return teller
