"""What every game's teller is made of. The tellers are in each game's own `telling` package.

A `Scene` holds the messages that the engine wrote for one viewer, and a `Teller` turns it into sentences
and a picture. It is given nothing else, so it cannot leak. No move waits for any of this, so none of it
is compiled.
"""
