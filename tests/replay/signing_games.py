"""Honest games in which players sign, up to any step."""

import json
from hashlib import sha256

from tablewright.engine.chance import ByDeal
from tablewright.engine.setups import game_from
from tablewright.match.deeds import BY_SEAT, Signature
from tablewright.match.table_actions import Cut, Sit, write_any_action
from tablewright.record.entries import match_from
from tablewright.referee.keys.signing import sign_creation
from tests.replay.signed_games import Signed, entry_of, in_base64
from tests.signing import messages

ANN, BO, CY, EVE = map(messages.key_numbered, (2, 3, 4, 5))


def in_text(key):
    return in_base64(messages.public(key))


def fingerprint(key):
    return sha256(messages.public(key)).hexdigest()[:16]


def save_player_key(path, key, **changes):
    fields = {"public_key": in_text(key), "private_key": in_base64(bytes(key))}
    path.write_text(
        json.dumps({"format": "tablewright-player-key", "version": 1} | fields | changes)
    )
    return path


def message_for(place, action, roster, spelling):
    """What a seat signs for one of the match's own actions."""
    if isinstance(action, Sit):
        return messages.sitting(place, action.public_key, action.cut_hash)
    if isinstance(action, Cut):
        promises = messages.roster(zip(roster.keys, roster.cut_hashes, strict=True))
        return messages.cutting(place, action.cut, promises)
    return messages.action(place, spelling)


class Signing(Signed):
    """Whatever a seat sends is signed by the key that last sat there."""

    def __init__(self, ruleset="pepper", players=("Ann", "Bo"), named=(), hints=0, **table):
        super().__init__(ruleset, list(players), **table)
        first = entry_of(self.links[0])
        setup, self.secret = first.setup, self.game.chance.reveal()
        setup.players_sign, setup.hints = True, hints or "HINTS_NONE"
        setup.player_keys.extend(messages.public(key) if key else b"" for key in named)
        game = game_from(setup)
        game.chance = ByDeal(self.secret)
        self.match = match_from(setup, game, first.time_ms, self.id)
        self.links = [sign_creation(self.key, self.id, setup, self.match)]
        self.keys = {}

    def cut_of(self, seat):
        return sha256(b"cut" + bytes(self.keys[seat])).digest()

    def sit(self, seat, key):
        self.keys[seat] = key
        return self.act(Sit(messages.public(key), messages.cut_hash(self.cut_of(seat))), seat)

    def cut(self, seat):
        return self.act(Cut(self.cut_of(seat)), seat)

    def deal(self, *keys):
        for seat, key in enumerate(keys):
            self.sit(seat, key)
        for seat in range(len(keys)):
            self.cut(seat)
        return self

    def take_over(self, seat, key):
        return self.replace_token(seat).sit(seat, key)

    def _sign(self, deed):
        if deed.sender == BY_SEAT:
            deed.signed = self._signature(deed.seat, deed.action)
        return super()._sign(deed)

    def _signature(self, seat, action):
        last, commitment = self.links[-1], entry_of(self.links[0]).commitment
        place = messages.place(self.id, commitment, seat, last.position, last.digest())
        is_spelt = not isinstance(action, Sit | Cut)
        spelling = write_any_action(self.game.ruleset, action) if is_spelt else b""
        message = message_for(place, action, self.match.roster, spelling)
        return Signature(last.position, spelling, self.keys[seat].sign(message).signature)

    def moves_of(self, seat, sender=BY_SEAT):
        """The positions of its moves, straight from the entries."""
        return [
            entry.position
            for entry in map(entry_of, self.links[1:])
            if (entry.seat, entry.sender) == (seat, sender) and not entry.action.HasField("table")
        ]
