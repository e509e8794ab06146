"""Judging the decisions of a recorded game.

Each move is put to the strong bot, which sees only what the player saw. The gap to the bot's best move
gives a grade, on the scale of the game's critic. The other modules word the result and sum it up.
"""
