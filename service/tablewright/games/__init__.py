"""The games, and what rules are made of. Nothing here touches I/O, a clock, gRPC, keys or the log.

A game is a `Table`, which holds a position and takes actions, and a `Ruleset`, which makes tables. A
ruleset has three parts: its `messages`, its `notation` and its `advisor`. A `Teller` puts the game into
words. Each game has a package here, and `plugins` makes a ruleset of anyone else's.
"""
