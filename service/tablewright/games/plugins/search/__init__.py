"""A search that can play any plug-in with `sample`. docs/bots.md describes it.

`playout` plays a table on, `yardstick` judges where that led, and `contest` spends the work on the
actions that do best.
"""
