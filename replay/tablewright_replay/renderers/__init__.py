"""How each game is drawn in a terminal, and what else a command needs to know of it.

The `Renderer` in a game's folder draws a `Scene`, and holds the game's teller, which gives the sentences
and the page's picture. All plug-ins share one.
"""
