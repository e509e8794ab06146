"""Pepper: the names that drawing and reviewing it take."""

from tablewright.games.pepper.actions import NameTrump, Play, Speak
from tablewright.games.pepper.auction import PASS
from tablewright.games.pepper.events import HandScored
from tablewright.games.pepper.table import PepperTable, Phase
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.telling import seating
from tablewright.games.pepper.telling.hand_end import ends_hand
from tablewright.games.pepper.telling.stand_ins import Marks, marks_of
from tablewright.games.pepper.telling.story import as_trump, call_name, trump_name
