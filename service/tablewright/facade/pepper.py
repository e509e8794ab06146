"""Pepper: the names that telling, drawing and reviewing it take."""

from tablewright.games.pepper.actions import NameTrump, Play, Speak
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, SMALL_PEPPER
from tablewright.games.pepper.events import HandScored
from tablewright.games.pepper.table import PepperTable, Phase
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.tricks import rank_in_play, suit_in_play
