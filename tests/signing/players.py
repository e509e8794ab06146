"""A player who signs, on a bare stub. Each step is apart, and a test can spoil any request."""

import os

from nacl.signing import SigningKey

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tests.signing import messages


class Player:
    def __init__(self, stub, created, seat, key=None, token=None):
        self.stub, self.game_id, self.seat = stub, created.game_id, seat
        self.key = key or SigningKey.generate()
        self.public_key = messages.public(self.key)
        self.invitation = self.token = token or created.tokens.seats[seat]
        self.cut = None if created.setup.round else os.urandom(32)

    def update(self, **include):
        request = pb.GetGameRequest(game_id=self.game_id, token=self.token, include=include)
        return self.stub.GetGame(request).update

    def claim(self):
        """A request for the token alone."""
        claim = self._sign(messages.claim(self.game_id, self.invitation))
        return pb.SitRequest(
            game_id=self.game_id, token=self.invitation, public_key=self.public_key, claim=claim
        )

    def sitting(self):
        request, update = self.claim(), self.update()
        request.cut_hash = b"" if self.cut is None else messages.cut_hash(self.cut)
        request.receipt.CopyFrom(update.receipt)
        signed = messages.sitting(self._place(update), self.public_key, request.cut_hash)
        request.signature = self._sign(signed)
        return request

    def sit(self):
        self.token = self.stub.Sit(self.sitting()).token
        return self

    def cutting(self, update=None):
        update = update or self.update()
        roster = messages.roster((each.public_key, each.cut_hash) for each in update.roster.places)
        signature = self._sign(messages.cutting(self._place(update), self.cut, roster))
        action = {"table": {"cut": {"cut": self.cut}}}
        return pb.ApplyRequest(
            state=update.state, token=self.token, action=action, signature=signature
        )

    def reveal(self):
        return self.stub.Apply(self.cutting()).update

    def acting(self, action, update=None):
        update = update or self.update()
        action = Action(text=action) if isinstance(action, str) else action
        signature = self._sign(messages.action(self._place(update), action.SerializeToString()))
        return pb.ApplyRequest(
            state=update.state, token=self.token, action=action, signature=signature
        )

    def apply(self, action, update=None):
        return self.stub.Apply(self.acting(action, update)).update

    def _place(self, update):
        receipt = update.receipt
        return messages.place(
            self.game_id, update.commitment, self.seat, receipt.position, receipt.digest
        )

    def _sign(self, message):
        return self.key.sign(message).signature


def create(stub, ruleset="pepper", **fields):
    return stub.CreateGame(pb.CreateGameRequest(ruleset=ruleset, players_sign=True, **fields))


def seated(stub, created):
    """A player in each person's seat, before any has cut."""
    seats = [seat for seat, token in enumerate(created.tokens.seats) if token]
    return [Player(stub, created, seat).sit() for seat in seats]


def dealt(stub, created):
    players = seated(stub, created)
    for player in players:
        player.reveal()
    return players
