"""All that is done with the server's secret keys: signing entries, sealing states and making tokens.

Opening a state and checking a token need no look-up. A reply uses the key that signed its entry, so a
repeated call gets the same bytes after a rotation.
"""
