"""Any game in words: its teller, the scenes that a teller takes, and the marks in its sentences."""

from tablewright.games.telling import wording
from tablewright.games.telling.scene import FACE_DOWN, Scene
from tablewright.games.telling.teller import Teller
from tablewright.games.telling.wording import (
    BOT_SEAT,
    StoryLine,
    card,
    cards,
    listed,
    plain,
    player,
    seats_of,
)
from tablewright.story import table_news
from tablewright.story.tellers import teller_for
