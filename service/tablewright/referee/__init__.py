"""Refereed games: taking an action, signing it, and telling nobody until it is in the log.

`running` makes the entries, `reading` derives games from them, and `keys` holds all that is secret. They
pass each other a `SignedMatch`. No game lives in memory: a call brings its sealed state, or reads the log.
"""
