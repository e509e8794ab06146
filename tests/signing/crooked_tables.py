"""Ann plays in seat 0, with the honest client. Eve, who is the operator, holds seat 1."""

import pytest

from tablewright_client import Client, PlayerKey
from tests.signing.crooked import Operator
from tests.signing.players import Player, create

ANNS_KEY = PlayerKey.generate()


@pytest.fixture(scope="module", params=["sqlite", "postgres"], name="operator")
def operator_of_each_store(request, tmp_path_factory):
    with Operator(request.param, tmp_path_factory.mktemp("crooked")) as operator:
        yield operator


@pytest.fixture(name="new_table")
def table_maker(operator):
    operator.front.behave()
    with Client(operator.front.address, retry_for=0) as client:
        yield lambda **fields: Table(operator, client, **fields)


class Table:
    def __init__(self, operator, client, **fields):
        self._operator, self._client = operator, client
        self.created = create(operator.stub, players=["Ann", "Eve"], **fields)
        self.id = self.created.game_id
        self.eve = self.eve_in(1)
        self.ann = None

    def eve_in(self, seat, token=None):
        """With a new key and a new cut."""
        return Player(self._operator.stub, self.created, seat, token=token)

    def ann_sits(self):
        self.ann = self._client.sit(self.id, self.created.tokens.seats[0], ANNS_KEY)
        return self

    def closed(self):
        """Ann sits at position 1, and Eve at 2. Ann has not seen that yet."""
        self.ann_sits().eve.sit()
        return self

    def ann_has_cut(self):
        """At position 3."""
        self.closed().ann.catch_up()
        assert self.ann.roster.places[0].has_cut
        return self

    def anns_turn(self):
        """The deal is at position 4. If Eve is to move first, she bids 1."""
        if self.ann_has_cut().eve.reveal().turn == 1:
            self.eve.apply("bid 1")
        self.ann.catch_up()
        return self
