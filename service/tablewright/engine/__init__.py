"""Playing any game: finding its rules, giving it its chance, and applying an action.

A `Game` is a table with its `Chance`, its count of moves and its outcome. `Game.apply` takes an action, and
then makes the deals and draws that follow. The other modules turn a game to and from the API's messages.
An open game needs nothing above this package.
"""
