"""Score sheets: games as people type them.

`games` divides a text into games, with `lines` to read each line and `headings` to tell what is no
notation. `reader` plays one game through the rules, and `open_start` goes on from where it stops.
`writer` writes a sheet that reads back as the same game.
"""
