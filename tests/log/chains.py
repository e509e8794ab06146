"""Chains of entries for testing a store, which treats their content as opaque."""

from tablewright.log.values import Append, StoredGame
from tablewright.record.chain import Link

SEED = b"s" * 32


def game_id(number):
    return f"{number:032x}"


def link(number, position, content=b""):
    return Link(game_id(number), position, b"\0\xff%d.%d" % (number, position) + content, b"signed")


def add_game(store, number, entries=1, created_ms=0, seed=SEED):
    game = StoredGame(game_id(number), created_ms, seed)
    return store.create(game, [link(number, position) for position in range(entries)])


def after(previous, content=b"", ends_game=False):
    following = link(int(previous.game_id, 16), previous.position + 1, content)
    return Append(following, previous.hash(), ends_game)


def contents(links):
    return [(each.game_id, each.position, each.entry, each.signature) for each in links]
