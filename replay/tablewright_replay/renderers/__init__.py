"""How each game is told and drawn.

A `Scene` holds the messages that the engine wrote for one viewer. The `Renderer` in a game's folder
turns it into sentences, a table for the terminal, or a picture for the page. All plug-ins share one.
"""
