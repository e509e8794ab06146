"""The stores that keep signed entries: SQLite and PostgreSQL, behind one interface.

A `Store` appends an entry only if the one before it is still the game's last, and only reports it once it
is durable. That settles every race. All else that it keeps, but for the ledger and a game's seed and owner,
can be rebuilt from the entries. It has one module for each job, and each database's package has modules of
the same names. A store believes nothing that it reads, and judges nothing: that is for `checks`.
"""
