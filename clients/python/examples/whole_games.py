"""Plays a whole game of Pepper and of Ginny-O, each seat in a thread with only its own token.

    python whole_games.py [ADDRESS [FOLDER]]

If the server asks for an API key, set TABLEWRIGHT_API_KEY. With a folder, it saves there what
`tablewright audit` needs.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tablewright_client import Client, Game, StaleState


def take_seat(client: Client, game_id: str, token: str) -> None:
    """All that one player's program does."""
    game = client.join_game(game_id, token)
    for _ in game.watch():
        if game.may_move:
            try:
                game.apply(game.suggest())
            except StaleState:  # Another seat resigned, or the host acted first.
                game.catch_up()


def host(client: Client, ruleset: str, players: list[str]) -> Game:
    game = client.create_game(ruleset, players)
    pool = ThreadPoolExecutor(len(players))
    seats = [pool.submit(take_seat, client, game.id, token) for token in game.tokens.seats]
    for seat in as_completed(seats):
        seat.result()
    game.catch_up()
    print(f"{ruleset} {game.id} ended after {game.position} actions: {game.scores}")
    return game


def main(address: str = "127.0.0.1:50051", folder: str = "") -> None:
    with Client(address, api_key=os.environ.get("TABLEWRIGHT_API_KEY") or None) as client:
        pepper = host(client, "pepper", ["North", "East", "South", "West"])
        ginny_o = host(client, "ginny-o", ["North", "South"])
        if folder:
            Path(folder).mkdir(parents=True, exist_ok=True)
            client.save_public_keys(Path(folder, "public-keys.json"))
            for game in (pepper, ginny_o):
                game.save_record(Path(folder, f"{game.id}.record.jsonl"))
                game.save_receipt(Path(folder, f"{game.id}.receipt.json"))


if __name__ == "__main__":
    main(*sys.argv[1:])
