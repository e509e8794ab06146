"""The only way in for the commands in `replay/`. import-linter holds them to it.

Each module offers what one job needs, so the rest of the service may move without touching a command.
A command loads only the modules for its own jobs, which is why this file imports nothing.

- `rules`: any game, through the engine.
- `telling`: any game in words.
- `pepper`, `ginny_o` and `plugins`: showing one kind of game, and playing it at a prompt.
- `audit`: the games in logs, sheets and records, and their verdicts.
- `commands`: shared options, users' files and wording.
- `processes`: the process pool and the time limit.
"""
