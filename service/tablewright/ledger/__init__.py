"""The ledger's formats: its leaves, its Merkle tree, its signed heads, and proofs.

docs/ledger-format.md specifies them. Nothing here reads a log: `log.ledger` stores the tree,
`referee.keys.sequencer` extends it, and `audit` judges it.
"""
