"""Positions whose cards the tests know."""

PEPPER = """game pepper
players North East South West
dealer West
hand North JH JD AH KH AS 9C
hand East QH 9H KS QS AC KC
hand South TH AD KD JS TS QC
hand West QD TD 9D 9S JC TC
"""

GINNY_O = """game ginny-o
players North South
first North
rack North 7H 8H 9H 2C 5D KS JK
rack South TH JH 3C 4S 6D 9C QD
North draw 4D
"""

HEARTS = """game hearts
players North East South West
rule target_score 1
deal North 7C 8C 9C TC JC QC KC AC 2D 3D 4D AH AS
deal East 2C 3C 5D 6D 7D 8D 9D TD JD QD 2S 3S 4S
deal South KD AD 2H 3H 4H 5S 6S 7S 8S 9S TS JS QS
deal West 4C 5C 6C 5H 6H 7H 8H 9H TH JH QH KH KS
North pass 2D 3D 4D
East pass 2S 3S 4S
South pass 2H 3H 4H
West pass 4C 5C 6C
"""
"""East leads. North holds the top 11 clubs and two aces, so it takes every trick."""
