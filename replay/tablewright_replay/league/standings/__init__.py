"""`tablewright standings`. docs/standings.md gives the method, with an example.

`results` takes what is needed from one game, `rounds` compares the tables that held the same cards, and
`rows` adds that up for each player. `report` holds all that `text`, `document` and `page` then write.
"""
