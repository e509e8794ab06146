"""The vector of docs/ledger-format.md, against our code and against sumdb's."""

import re
from base64 import b64decode

from tablewright.ledger.heads import Tree, read_head, sign_head
from tablewright.ledger.leaves import read_leaf
from tablewright.ledger.tree import Frontier, is_included
from tests.ledger.outside import check, verifier_key
from tests.programs import ROOT
from tests.signing.messages import key_numbered, public

PAGE = (ROOT / "docs/ledger-format.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```text\n(.*?)```", PAGE.partition("## Test vector")[2], re.DOTALL)
HEAD, (LEAVES, PATH, VERIFIER_KEYS) = BLOCKS.pop(1), map(str.splitlines, BLOCKS)
ORIGIN, KEY = HEAD.split("\n")[0], key_numbered(1)


def test_we_write_and_accept_the_published_head_and_path():
    frontier = Frontier()
    for leaf in LEAVES:
        frontier.add(read_leaf(leaf.encode()).text())
    tree = Tree(ORIGIN, 3, frontier.root())
    assert sign_head(tree, public(KEY), lambda text: KEY.sign(text).signature).note == HEAD
    assert read_head(HEAD).signer_among({"ours": public(KEY)}) == "ours"
    assert is_included(LEAVES[0].encode(), 0, [b64decode(each) for each in PATH], 3, tree.root)


def test_sumdb_accepts_them_with_the_published_verifier_key():
    assert [verifier_key(ORIGIN, public(KEY))] == VERIFIER_KEYS
    check(
        VERIFIER_KEYS, [{"head": HEAD, "leaves": [{"index": 0, "text": LEAVES[0], "path": PATH}]}]
    )
