"""Whether stored entries are what an honest referee would have written.

breaks.py checks the chain and the server's signatures, and needs no rules. playback.py plays the entries
through the match and compares all that each one claims, with signatures.py for what players have signed.
filing.py and derived.py check a log's other rows against the entries. leaves.py and proofs.py check a game
against the ledger, and ledger_walk.py the ledger itself. What a later release has written is never called
unsound: see unknown.py.
"""
