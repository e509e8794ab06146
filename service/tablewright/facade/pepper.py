"""Pepper: the names that drawing and reviewing it take."""

from tablewright.games.cards import Cards, count, only
from tablewright.games.pepper.actions import NameTrump, Play, Speak
from tablewright.games.pepper.auction import PASS, Auction, AuctionCall
from tablewright.games.pepper.bidding import Bidder
from tablewright.games.pepper.card_play import choose_card, play_out
from tablewright.games.pepper.events import HandScored
from tablewright.games.pepper.hidden_cards import Placings
from tablewright.games.pepper.position import ORDERS, Position, first, position_of
from tablewright.games.pepper.scoring import declarer_points, promised
from tablewright.games.pepper.solver import Solver
from tablewright.games.pepper.stakes import Stakes
from tablewright.games.pepper.strength import scale_for
from tablewright.games.pepper.table import PepperTable, Phase
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.telling import seating
from tablewright.games.pepper.telling.hand_end import ends_hand
from tablewright.games.pepper.telling.stand_ins import Marks, marks_of
from tablewright.games.pepper.telling.story import as_trump, call_name, trump_name
from tablewright.games.pepper.temperaments import AS_QUICK, Stage
