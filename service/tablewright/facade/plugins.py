"""Showing a plug-in's game."""

from tablewright.games.plugins.telling.marking import CARD, Marker
from tablewright.games.plugins.telling.outline import Row
from tablewright.games.plugins.telling.teller import PluginTeller, start_of_hand
