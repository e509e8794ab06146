"""Rounds on a real server, in few words."""

from tablewright.v1 import referee_pb2 as pb
from tests.server.calls import Table


def round_request(tables=2, ruleset="pepper", request_id="", **fields):
    """`tables` is their number, or each one's own fields. The first one's label `seed` picks the deals."""
    each_own = [{}] * tables if isinstance(tables, int) else tables
    requests = [pb.CreateGameRequest(**{"ruleset": ruleset} | fields | own) for own in each_own]
    return pb.CreateGamesRequest(requests=requests, request_id=request_id, same_deals=True)


def new_round(server, *arguments, **fields):
    """Where players sign, `seated(server.stub, table.created)` fills a table, which is then dealt."""
    reply = server.stub.CreateGames(round_request(*arguments, **fields))
    return [Table(server, created=each) for each in reply.games]


def abort(table):
    table.update = table.latest()
    return table.do("abort", token=table.tokens.host)
