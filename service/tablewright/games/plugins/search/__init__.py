"""A search that can play any plug-in with `sample`. docs/bots.md describes it.

`contest` tries the actions on `samples`. It plays each on in a `playout`, and a `yardstick` judges where
that led. The yardstick goes by the game's `tallies`, as a few `trials` have shown them to matter.
"""
