"""Four-player Hearts, as a plug-in for Tablewright."""

from tablewright_hearts.table import Hearts

__all__ = ["Hearts"]
