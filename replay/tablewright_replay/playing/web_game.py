"""One game against the server's bots, played at the web table by a person who is also its host."""

from urllib.parse import urlencode

import click

from tablewright_client import Game
from tablewright_replay.playing.abandoning import abandon
from tablewright_replay.playing.browser import opened_in_browser
from tablewright_replay.remote.private_server import PrivateServer


def play_on_the_web(server: PrivateServer, host: Game, seat: int) -> None:
    """Until Ctrl-C, even after the game's end: the page still offers the record and a rematch."""
    fragment = urlencode({"game": host.id, "token": host.tokens.seats[seat], "host": host.token})
    link = f"{server.url}#{fragment}"
    try:
        click.echo(
            f"Your seat is at this link. If no browser opens, paste it into one:\n\n{link}\n"
        )
        click.echo("Press Ctrl-C to stop. If the game is not over, that aborts it.")
        with opened_in_browser(link):
            server.serve_until_interrupted()
    except KeyboardInterrupt:
        abandon(host)
        click.echo()
    except OSError:  # The terminal or the pipe has gone.
        abandon(host)
        raise
