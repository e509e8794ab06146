"""The comparison with the peers."""

from contextlib import ExitStack

from tests.bench import http_load, in_process, load, peer_libraries, peer_servers, plugin_moves
from tests.bench.games import bot_games
from tests.bench.measuring import alternate, scorecard
from tests.servers import Server

# Each of our contestants, the peer that it is measured beside, and the least ratio that we want.
TARGETS = {
    "open_unary": ("echo", 0.75),
    "refereed_unary": ("echo", 0.45),
    "batch": ("echo", 10),
    "open_stream": ("boardgame_io", 2.3),
    "refereed_stream": ("boardgame_io", 1.0),
    "signed_unary": ("refereed_unary", 0.667),
    "signed_stream": ("refereed_stream", 0.667),
    **http_load.TARGETS,
    "pepper_step": ("euchre_step", 0.42),
    "ginny_o_step": ("euchre_step", 0.12),
    "pepper_playout": ("euchre_playout", 1.5),
    "pepper_rollout": ("euchre_rollout", 0.6),
    "pepper_sample": ("euchre_step", 0.25),
    "ginny_o_plays": ("echo", 0.2),
    "ginny_o_jokers": ("echo", 0.0033),
    **plugin_moves.TARGETS,
    "audit": ("eventsourcing", 2.0),
}


async def _message_sizes(server, lane, moves):
    await lane.prepare(moves)
    sizes = []
    for _ in range(moves):
        request = lane.request()
        reply = server.stub.Apply(request)
        lane.take(reply.update)
        sizes.append((request.ByteSize(), reply.ByteSize()))
    return sizes


async def compare(folder, rounds, moves):
    """`moves` are for each game in each round."""
    pepper, ginny_o = bot_games("pepper", load.GAMES_AT_ONCE), bot_games("ginny-o", 9)
    audit, entries = in_process.audit(folder, games=24)
    with ExitStack() as stack:
        server = stack.enter_context(Server(folder / "data"))
        channels = [load.connect(server.address)]
        open_lanes = [load.OpenLane([game]) for game in pepper]
        refereed = [load.RefereedLane(server, server.log) for _ in pepper]
        signed = [load.SignedLane(server, server.log) for _ in pepper]
        sizes = await _message_sizes(server, open_lanes[0], 200)
        echo = peer_servers.start_echo(stack)
        results = await alternate(
            {
                "signed_unary": load.unary(server, channels, signed, moves),
                "refereed_unary": load.unary(server, channels, refereed, moves),
                "open_unary": load.unary(server, channels, open_lanes, moves),
                "echo": peer_servers.echoed(*echo, sizes, moves),
                "batch": load.batched(server, channels[0], open_lanes, moves // 2),
                "open_stream": load.streamed(server, channels, open_lanes, moves),
                "boardgame_io": await peer_servers.boardgame_io(stack, moves),
                "refereed_stream": load.streamed(server, channels, refereed, moves),
                "signed_stream": load.streamed(server, channels, signed, moves),
                **http_load.contestants(stack, folder, pepper, moves),
                "pepper_step": in_process.steps(pepper),
                "euchre_step": peer_libraries.euchre_steps(pepper),
                "ginny_o_step": in_process.steps(ginny_o),
                "pepper_sample": in_process.samples(pepper),
                "pepper_playout": in_process.playouts(),
                "euchre_playout": peer_libraries.euchre_playouts(),
                "pepper_playout_by_ids": in_process.playouts(in_process.by_ids),
                "pepper_playout_by_text": in_process.playouts(in_process.by_text),
                "pepper_rollout": in_process.rollouts(),
                "euchre_rollout": peer_libraries.euchre_rollouts(),
                "ginny_o_plays": in_process.every_play(ginny_o[:6]),
                "ginny_o_jokers": in_process.four_jokers(),
                **plugin_moves.contestants(stack, folder / "games"),
                "audit": audit,
                "eventsourcing": peer_libraries.eventsourcing_replay(folder, 24, entries),
            },
            rounds,
        )
        for channel in (*channels, echo[1]):
            await channel.close()
    return scorecard(results, TARGETS)
