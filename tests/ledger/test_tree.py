"""The tree, against RFC 6962's own recursive definitions."""

from hashlib import sha256

import pytest

from tablewright.ledger.tree import Frontier, frontier_at, inclusion_paths, is_included

LEAVES = [b"leaf %d" % number for number in range(70)]


def split(leaves):
    half = 1
    while 2 * half < len(leaves):
        half *= 2
    return leaves[:half], leaves[half:]


def root(leaves):
    if len(leaves) < 2:
        return sha256(b"".join(b"\0" + leaf for leaf in leaves)).digest()
    return sha256(b"\1" + b"".join(map(root, split(leaves)))).digest()


def path(index, leaves):
    if len(leaves) == 1:
        return []
    left, right = split(leaves)
    if index < len(left):
        return [*path(index, left), root(right)]
    return [*path(index - len(left), right), root(left)]


@pytest.fixture(scope="module")
def read():
    frontier = Frontier()
    stored = [frontier.add(leaf) for leaf in LEAVES]
    return lambda subtrees: {each: stored[each.last][32 * each.height :][:32] for each in subtrees}


def test_every_earlier_tree_can_be_read_back_and_extended(read):
    for size in range(len(LEAVES)):
        frontier = frontier_at(size, read)
        assert frontier.root() == root(LEAVES[:size])
        frontier.add(b"other")
        assert frontier.root() == root([*LEAVES[:size], b"other"])


@pytest.mark.parametrize("size", [*range(1, 19), 31, 32, 33, 63, 64, 70])
def test_a_path_proves_its_own_leaf_at_its_own_place_only(read, size):
    leaves = LEAVES[:size]
    top = root(leaves)
    for index, found in enumerate(inclusion_paths(range(size), size, read)):
        leaf = leaves[index]
        assert found == path(index, leaves)
        places = [at for at in range(-1, size + 2) if is_included(leaf, at, found, size, top)]
        assert places == [index]
        assert not is_included(b"other", index, found, size, top)
        assert not is_included(leaf, index, [*found, top], size, top)
