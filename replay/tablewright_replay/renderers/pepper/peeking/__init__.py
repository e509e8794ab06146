"""Whether a Pepper player looks at the hidden cards. docs/looking-at-the-cards.md gives the method.

For each move, `alike_deals` finds deals to compare with the true one, `call_losses` or `card_losses`
judges the move on each, and `streaks` sets the odds. `bets` turns a hand's streaks into evidence.
"""
