"""Child processes and runaway code, for the server and the commands alike.

Children are spawned, and end with their parent (`orphans`). `cpu_limit` says how many are worth
starting, `parallel_map` is the commands' pool, and `time_limit` interrupts a plug-in or a bot.
"""
