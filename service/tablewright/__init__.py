"""Tablewright: a referee for card and tile games.

Only `tablewright.v1` is public here. Programs use it, or `tablewright_client`.
"""

from tablewright import compiled

__version__ = "3.0.0"

compiled.choose_modules()
