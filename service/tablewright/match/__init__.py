"""The rules of a refereed table, whatever its game: clocks, seats, pauses, cuts, and who may send what.

A `Match` never changes, and is told the time. `Match.after(deed, time)` gives the next one, and is the only
way in which a refereed game advances. Nothing here verifies a signature or knows of a database.
"""
