"""A review of many games, by player. docs/review-many.md describes it.

`gathering` goes through the games, and has `measuring` sum up each player's own moves in each. `choices`
judges each move. `rows` adds the games up, and `report` prints them.
"""
