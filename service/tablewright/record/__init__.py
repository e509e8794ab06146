"""The bytes that are signed: a game's entries, the chain that joins them, and its snapshots.

Each entry holds the hash of the one before, so the last signature vouches for the whole game. A record is
that chain as JSON Lines. A snapshot is a signed copy of the match, and only saves a replay.
docs/records.md specifies all but the snapshots.
"""
