"""Reading games back from the log, to catch up, to watch, to list, and to recognise a repeated call.

game_reader.py starts from the latest snapshot, and plays the entries after it, once trusted.py has checked
that this server's keys signed them. watchers.py gives each new position to all of a game's watchers, and
log_follower.py tells it of the entries that other processes append. ledger_feed.py does the like for the
starts and ends in the ledger.
"""
