"""The conformance driver of the blocking or the asyncio client. See clients/conformance/README.md."""

import asyncio
import inspect
import json
import re
import sys
from base64 import b64encode

from google.protobuf.json_format import MessageToDict, ParseDict

from tablewright.v1.errors_pb2 import Reason
from tablewright.v1.game_pb2 import Action, State
from tablewright.v1.referee_pb2 import (
    CreateGameRequest,
    CreateGamesRequest,
    GameStatus,
    ListGamesRequest,
    WatchGamesRequest,
)
from tablewright.v1.table_pb2 import ON_TIMEOUT_FORFEIT, BotLevel
from tablewright_client import (
    AsyncClient,
    Client,
    Clock,
    Include,
    NewGame,
    PlayerKey,
    TablewrightError,
    Tls,
    parse_state,
)


async def done(result):
    """The result of a call on either client."""
    return await result if inspect.isawaitable(result) else result


async def told(update):
    return {"update": await done(update)}


async def next_of(series):
    return await anext(series, None) if inspect.isasyncgen(series) else next(series, None)


async def end(series):
    await done(series.aclose() if inspect.isasyncgen(series) else series.close())


def included(fields):
    return None if fields is None else ParseDict(fields, Include())


def last_word(name):
    return name.rpartition("_")[2].lower()


def clock_of(request):
    if not request.HasField("clock"):
        return None
    clock = request.clock
    return Clock(
        move_ms=clock.move_ms,
        bank_ms=clock.bank_ms,
        increment_ms=clock.increment_ms,
        on_timeout="forfeit" if clock.on_timeout == ON_TIMEOUT_FORFEIT else "bot_moves",
    )


def level_of(level):
    """From a name or a number. One that the enum lacks stands for a word that the client lacks."""
    return last_word(BotLevel.Name(level) if level in BotLevel.values() else str(level))


def bots_of(request):
    if not any(bot.level for bot in request.bots):
        return [bot.seat for bot in request.bots]
    return {bot.seat: level_of(bot.level or "BOT_LEVEL_QUICK") for bot in request.bots}


def table_of(request):
    return {
        "ruleset": request.ruleset,
        "players": list(request.players) or request.player_count or None,
        "table_rules": request.table_rules,
        "include": request.include,
    }


def refereed_table_of(request):
    return table_of(request) | {
        "clock": clock_of(request),
        "bots": bots_of(request),
        "start_paused": request.start_paused,
        "players_sign": request.players_sign,
        "player_keys": request.player_keys,
        "hints": request.hints,
        "labels": request.labels,
        "event": request.event,
    }


def known_parts(handle):
    """Only some handles have these."""
    parts = {name: getattr(handle, name, None) for name in ("receipt", "sides", "tokens")}
    return parts | {"tokens": parts["tokens"] and vars(parts["tokens"])}


class Driver:
    """A method for each command. These define the commands for the drivers in every language."""

    def __init__(self, client_type):
        self.client_type = client_type
        self.client = None
        self.games = {}
        self.keys = {}
        self.watches = {}
        self.feeds = {}

    async def close(self):
        for game in list(self.watches):
            await self.unwatch(game)
        for feed in list(self.feeds):
            await self.unwatch_games(feed)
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
        if asked.HasField("open"):
            start = asked.open
            creating = self.client.create_open_game(
                **table_of(asked),
                seed=start.seed if start.HasField("seed") else None,
                script=start.script.events if start.HasField("script") else None,
                sheet=start.sheet,
            )
            return await self._keep(game, creating)
        creating = self.client.create_game(**refereed_table_of(asked), request_id=asked.request_id)
        return await self._host(game, creating)

    async def create_games(self, games, request):
        """`games` names the first handles, and each of those has an answer as from `create`."""
        asked = ParseDict(request, CreateGamesRequest())
        tables = [NewGame(**refereed_table_of(each)) for each in asked.requests]
        options = {"same_deals": asked.same_deals, "request_id": asked.request_id}
        handles = await done(self.client.create_games(tables, **options))
        return {
            "created": [await self._host(*pair) for pair in zip(games, handles, strict=False)],
            "gameIds": [handle.id for handle in handles],
            "round": list(handles[-1].setup.round),
        }

    async def join(self, game, game_id, token, include=None):
        return await self._keep(
            game, self.client.join_game(game_id, token, include=included(include))
        )

    async def sit(self, game, game_id, token, key, include=None):
        sitting = self.client.sit(game_id, token, self.keys[key], include=included(include))
        return await self._keep(game, sitting)

    async def new_key(self, key):
        return self._keep_key(key, PlayerKey.generate())

    async def load_key(self, key, path):
        return self._keep_key(key, PlayerKey.load(path))

    async def save_key(self, key, path):
        self.keys[key].save(path)

    async def resume(self, game, state=None, text=None, token=""):
        stored = ParseDict(state, State()) if text is None else parse_state(text)
        return await self._keep(game, self.client.resume_game(stored, token))

    async def look(self, game):
        handle = self.games[game]
        clock = {"mayMove": handle.may_move, "timeLeftMs": handle.time_left_ms}
        return {"update": handle.update} | clock | known_parts(handle)

    async def apply(self, game, action, include=None, **options):
        typed = ParseDict(action, Action())
        return await told(self.games[game].apply(typed, include=included(include), **options))

    async def relay(self, game, seat, action, include=None):
        typed = ParseDict(action, Action())
        return await told(self.games[game].relay(seat, typed, include=included(include)))

    async def leave(self, game, seat=None):
        return await told(self.games[game].leave(seat))

    async def come_back(self, game, seat=None):
        return await told(self.games[game].come_back(seat))

    async def pause(self, game):
        return await told(self.games[game].pause())

    async def resume_play(self, game):
        return await told(self.games[game].resume())

    async def give_time(self, game, seat, ms):
        return await told(self.games[game].give_time(seat, ms))

    async def replace_token(self, game, seat=None):
        return {"token": await done(self.games[game].replace_token(seat))}

    async def replace_host_token(self, game):
        return {"token": await done(self.games[game].replace_token("host"))}

    async def list_games(self, request):
        asked = ParseDict(request, ListGamesRequest())
        filters = {field.name: value for field, value in asked.ListFields()}
        if asked.status:
            filters["status"] = last_word(GameStatus.Name(asked.status))
        listed, games = self.client.list_games(**filters), []
        while game := await next_of(listed):
            games.append(game)
        return {"games": games}

    async def watch_games(self, feed, request):
        asked = ParseDict(request, WatchGamesRequest())
        filters = {field.name: value for field, value in asked.ListFields()}
        self.feeds[feed] = self.client.watch_games(**filters)

    async def next_game(self, feed):
        return {"reply": await next_of(self.feeds[feed])}

    async def unwatch_games(self, feed):
        await end(self.feeds.pop(feed))

    async def view(self, game, seat):
        return {"view": await done(self.games[game].view_of(seat))}

    async def legal_actions(self, game, seat=None):
        return {"actions": await done(self.games[game].legal_actions(seat=seat))}

    async def check(self, game, action, seat=None):
        return {
            "legalAction": await done(
                self.games[game].check(ParseDict(action, Action()), seat=seat)
            )
        }

    async def suggest(self, game, seat=None, level=None):
        options = {} if level is None else {"level": level_of(level)}
        return {"action": (await done(self.games[game].suggest(seat=seat, **options))).action}

    async def catch_up(self, game, include=None):
        return await told(self.games[game].catch_up(include=included(include)))

    async def watch(self, game, include=None, **options):
        self.watches[game] = self.games[game].watch(options.get("from"), include=included(include))

    async def next(self, game):
        update = await next_of(self.watches[game])
        return {"done": True} if update is None else {"update": update}

    async def unwatch(self, game):
        await end(self.watches.pop(game))

    async def play(self, game):
        handle, last = self.games[game], None
        watch = handle.watch()
        while update := await next_of(watch):
            last = update
            if handle.may_move:
                await done(handle.apply(await done(handle.suggest())))
        return {"update": last}

    async def text(self, game, kind):
        return {"text": await done(getattr(self.games[game], f"{kind}_text")())}

    async def save(self, game, kind, path):
        await done(getattr(self.games[game], f"save_{kind}")(path))

    async def save_public_keys(self, path):
        await done(self.client.save_public_keys(path))

    def _keep_key(self, name, key):
        self.keys[name] = key
        return {"publicKey": b64encode(key.public_key).decode()}

    async def _host(self, game, handle):
        answer = await self._keep(game, handle)
        return answer | {"gameId": self.games[game].id, "tokens": vars(self.games[game].tokens)}

    async def _keep(self, game, handle):
        self.games[game] = await done(handle)
        return {"update": self.games[game].update, "sides": known_parts(self.games[game])["sides"]}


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
