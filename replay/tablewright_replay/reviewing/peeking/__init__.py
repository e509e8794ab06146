"""Whether a Pepper player looks at the hidden cards. docs/looking-at-the-cards.md gives the method.

`evidence.evidence_of` weighs one player's moves in one game. Evidence adds up over games, and
`suspicion.suspicion_of` says what the sum shows. For each move, `alike_deals` finds deals to compare
with the true one, `call_losses` or `card_losses` judges the move on each, and `streaks` sets the odds.
"""
