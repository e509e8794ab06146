"""The operator's commands: keys, abort, archive, backup, restore and move-log.

They work on the key file and the log directly, and call no server. The last three read a whole log
through `copying`, and `restoring` has what a restore changes on the way. `abort_entry` signs the entry that
ends a game, and `ending` puts it in a live log.
"""
