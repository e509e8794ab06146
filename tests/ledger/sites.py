"""Real servers with named API keys on one log, and what their feed and their records say."""

import json
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from types import SimpleNamespace

from tablewright.v1 import referee_pb2 as pb
from tests.postgres import new_log
from tests.server.calls import Table
from tests.servers import Server, run_command

UNNAMED = "a-key-in-a-public-page"


def key_of(name):
    return f"0123456789abcdef-{name}" if name else UNNAMED


def with_key(server, name):
    """Stands for a server, with an API key sent on each call."""
    metadata = [("authorization", f"Bearer {key_of(name)}")]
    calls = vars(server.stub).items()
    return SimpleNamespace(
        stub=SimpleNamespace(**{n: partial(c, metadata=metadata, timeout=60) for n, c in calls})
    )


class Site(ExitStack):
    def __init__(self, store, folder, names=("club",)):
        super().__init__()
        self.folder, self.log, self.keys = folder, new_log(store, folder), folder / "keys.json"
        lines = [f"{key_of(name)} {name}" for name in names]
        (folder / "api-keys").write_text("\n".join([*lines, UNNAMED]))
        run_command("keys", "init", "--keys-file", self.keys, check=True)

    def serve(self, *arguments, **options):
        files = ["--keys-file", self.keys, "--api-key-file", self.folder / "api-keys"]
        settings = ["--log", self.log, *files, "--http-port", 0, "--timeout-grace", 0]
        return self.enter_context(Server(self.folder, *settings, *arguments, **options))

    def run(self, *arguments):
        env = {"TABLEWRIGHT_LOG": self.log, "TABLEWRIGHT_KEYS_FILE": self.keys}
        done = run_command(*arguments, env=env | {"TABLEWRIGHT_DATA": self.folder})
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


def resigned(caller, ruleset="pepper", **fields):
    table = Table(caller, ruleset, **fields)
    table.do("resign")
    return table


@contextmanager
def feed(caller, **fields):
    replies = caller.stub.WatchGames(pb.WatchGamesRequest(**fields))
    with closing(SimpleNamespace(close=getattr(replies, "cancel", None) or replies.close)):
        yield replies


def told(caller, count, **fields):
    with feed(caller, **fields) as replies:
        return list(islice(replies, count))


def record_of(caller, table, token=None):
    request = pb.GetRecordRequest(game_id=table.id, token=token or table.tokens.spectator)
    return b"".join(each.chunk for each in caller.stub.GetRecord(request))


def header_of(record):
    return json.loads(record.partition(b"\n")[0])
