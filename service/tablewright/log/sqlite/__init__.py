"""The embedded store: one SQLite file, which several processes may share.

One connection writes, through a write-ahead log, and another reads. After each use, guard.py checks that
the files are still in place, since SQLite would go on writing to one that has been removed.
"""
