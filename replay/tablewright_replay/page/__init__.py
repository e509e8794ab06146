"""A game as one web page that needs nothing else.

`writer` fills in `page.html` with the game as JSON, the web table's drawing code, and the scripts and
styles of this folder. The page holds only the views that its reader may see.
"""
