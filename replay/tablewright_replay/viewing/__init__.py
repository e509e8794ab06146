"""Showing a recorded game.

A `Recording` turns the positions that an audit vouches for into scenes for one viewer. The other modules
print those, step through them by key, or write them as JSON or as an open state.
"""
