"""Judging recorded games, apart from any command.

A `Source` is a log, a file of sheets or a file of records, and gives its games in order. Auditing a
game against the auditor's `Trust` gives a `Verdict`. The game then gives the positions that this
verdict vouches for, and no others. A signed game is read once, into a `Claim`, and `checks` does the
checking. A sheet is played through the rules. `importer` loads sound records into a log.
Afterwards a `Comparison` holds a ledger to the games and the kept heads that are in the audit's `Notebook`.
"""
