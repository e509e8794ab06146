"""The conformance driver of the blocking or the asyncio client. See clients/conformance/README.md."""

import asyncio
import inspect
import json
import re
import sys

from google.protobuf.json_format import MessageToDict, ParseDict

from tablewright.v1.errors_pb2 import Reason
from tablewright.v1.game_pb2 import Action, State
from tablewright.v1.referee_pb2 import CreateGameRequest
from tablewright_client import (
    AsyncClient,
    Client,
    TablewrightError,
    Tls,
    parse_state,
)


async def done(result):
    """The result of a call on either client."""
    return await result if inspect.isawaitable(result) else result


async def next_update(watch):
    return await anext(watch, None) if inspect.isasyncgen(watch) else next(watch, None)


class Driver:
    """A method for each command."""

    def __init__(self, client_type):
        self.client_type = client_type
        self.client = None
        self.games = {}
        self.watches = {}

    async def close(self):
        for game in list(self.watches):
            await self.unwatch(game)
        self.games.clear()
        if self.client is not None:
            await done(self.client.close())

    async def connect(self, address, api_key=None, tls=None, **times):
        await self.close()
        seconds = {name.removesuffix("_ms"): value / 1000 for name, value in times.items()}
        secure = None if tls is None else Tls(**tls)
        self.client = self.client_type(address, api_key=api_key, tls=secure, **seconds)

    async def rulesets(self):
        return {"rulesets": await done(self.client.rulesets())}

    async def create(self, game, request):
        asked = ParseDict(request, CreateGameRequest())
        setup = asked.ruleset, list(asked.players) or asked.player_count or None
        if asked.HasField("open"):
            start = asked.open
            creating = self.client.create_open_game(
                *setup,
                table_rules=asked.table_rules,
                seed=start.seed if start.HasField("seed") else None,
                script=start.script.events if start.HasField("script") else None,
                sheet=start.sheet,
            )
            return await self._keep(game, creating)
        creating = self.client.create_game(
            *setup, table_rules=asked.table_rules, labels=asked.labels, request_id=asked.request_id
        )
        answer = await self._keep(game, creating)
        return answer | {"gameId": self.games[game].id, "tokens": vars(self.games[game].tokens)}

    async def join(self, game, game_id, token):
        return await self._keep(game, self.client.join_game(game_id, token))

    async def resume(self, game, state=None, text=None, token=""):
        stored = ParseDict(state, State()) if text is None else parse_state(text)
        return await self._keep(game, self.client.resume_game(stored, token))

    async def look(self, game):
        handle = self.games[game]
        return {"update": handle.update} | ({"receipt": handle.receipt} if handle.receipt else {})

    async def apply(self, game, action, **options):
        return {
            "update": await done(self.games[game].apply(ParseDict(action, Action()), **options))
        }

    async def view(self, game, seat):
        return {"view": await done(self.games[game].view_of(seat))}

    async def legal_actions(self, game, seat=None):
        return {"actions": await done(self.games[game].legal_actions(seat=seat))}

    async def suggest(self, game, seat=None):
        return {"action": (await done(self.games[game].suggest(seat=seat))).action}

    async def catch_up(self, game):
        return {"update": await done(self.games[game].catch_up())}

    async def watch(self, game, **options):
        self.watches[game] = self.games[game].watch(options.get("from"))

    async def next(self, game):
        update = await next_update(self.watches[game])
        return {"done": True} if update is None else {"update": update}

    async def unwatch(self, game):
        watch = self.watches.pop(game)
        await done(watch.aclose() if inspect.isasyncgen(watch) else watch.close())

    async def play(self, game):
        handle, last = self.games[game], None
        watch = handle.watch()
        while update := await next_update(watch):
            last = update
            if update.HasField("turn") and update.turn == handle.seat:
                await done(handle.apply(await done(handle.suggest())))
        return {"update": last}

    async def text(self, game, kind):
        return {"text": await done(getattr(self.games[game], f"{kind}_text")())}

    async def save(self, game, kind, path):
        await done(getattr(self.games[game], f"save_{kind}")(path))

    async def save_public_keys(self, path):
        await done(self.client.save_public_keys(path))

    async def _keep(self, game, handle):
        self.games[game] = await done(handle)
        return {"update": self.games[game].update}


def snake_case(name):
    return re.sub("(?<=.)([A-Z])", r"_\1", name).lower()


def described(error):
    if not isinstance(error, TablewrightError):
        return {"class": "other", "message": f"{type(error).__name__}: {error}"}
    is_known = f"REASON_{error.reason}" in Reason.keys()  # noqa: SIM118
    return {
        "class": snake_case(type(error).__name__),
        "status": error.code.name,
        "reason": error.reason if is_known else "UNSPECIFIED",
        "reasonName": error.reason,
        "message": error.message,
    }


async def main(client_type):
    driver = Driver(client_type)
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        fields = {snake_case(name): value for name, value in json.loads(line).items()}
        try:
            answer = await getattr(driver, fields.pop("do"))(**fields) or {}
        except Exception as error:
            answer = {"error": described(error)}
        print(json.dumps(answer, default=MessageToDict), flush=True)
    await driver.close()


if __name__ == "__main__":
    asyncio.run(main({"blocking": Client, "asyncio": AsyncClient}[sys.argv[1]]))
