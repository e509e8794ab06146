"""Whether a Pepper player looks at the hidden cards. docs/looking-at-the-cards.md gives the method.

`evidence.evidence_of` weighs one player's moves in one game. Evidence adds up over games, and
`suspicion.suspicion_of` says what the sum shows.
"""
