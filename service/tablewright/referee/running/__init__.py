"""Making a game's entries: for its callers, its bots and its clock.

referee.py applies a deed and signs it, and appender.py commits all the waiting entries in one write.
runner.py finds the games that wait for a bot or a time-out, and sends those deeds the same way. The referee
is given its time and its seeds. timekeeper.py works out how much time a game is owed after an outage.
"""
