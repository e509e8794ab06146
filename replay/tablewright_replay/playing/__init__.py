"""A person against a server's bots, in a terminal or a browser.

`terminal_game` takes the updates from a watch, has the narrator print each, and prompts on the person's
turn. Each game's folder has a prompter, which asks the question and turns short forms into notation.
"""
