"""From the names on a command line to recorded games.

`opening` tells a sheet, a record and a log apart, and returns a `Source`. `picking` takes one game
from some sources. `walk` goes through them all, and carries on past a bad one.
"""
