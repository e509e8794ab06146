"""Running one scenario through one driver."""

import secrets
from contextlib import ExitStack

from tests.clients.scenarios import cut_to, error_for, resolve
from tests.clients.stagehand import Stagehand
from tests.clients.venues import API_KEY, NAMED_KEYS

_MOST_ACTIONS = 2000


def run_scenario(scenario, driver, venues, folder, in_browser=False):
    with ExitStack() as cleanup:
        stagehand = Stagehand(scenario, venues, folder, cleanup, in_browser)
        run = _Run(driver, stagehand, venues, folder)
        try:
            driver.ask("connect", address=stagehand.address)
            for number, step in enumerate(scenario.steps, 1):
                try:
                    run.take(step)
                except BaseException as failure:
                    failure.add_note(f"At step {number} of `{scenario.name}`: {step}")
                    raise
        finally:
            if not driver.owes_answer:  # Ends its watches, which would go on calling.
                driver.ask("connect", address=stagehand.address)


class _Run:
    def __init__(self, driver, stagehand, venues, folder):
        self._driver, self._stagehand, self._folder = driver, stagehand, folder
        self._names = {
            "apiKey": API_KEY,
            **{f"{name}Key": key for name, key in NAMED_KEYS.items()},
            "secret": secrets.token_urlsafe(24),
            "pem": {name: str(path) for name, path in vars(venues.certificates).items()},
            "strangerPem": {name: str(path) for name, path in vars(venues.stranger).items()},
        }

    def take(self, step):
        fields = resolve(step, self._names)
        name, expected = fields.pop("as", None), fields.pop("expect", {})
        error = (
            error_for(fields.pop("refused")) if "refused" in fields else fields.pop("error", None)
        )
        if fields.get("do") in ("create", "join", "resume", "sit"):
            name = name or fields["game"]

        answer = self._harness(**fields) if "harness" in fields else self._command(**fields)
        if error:
            expected = {"error": error}
        else:
            assert "error" not in answer, answer["error"]
        found = cut_to(expected, answer)
        assert found == expected, (
            f"\nexpected {expected}\n   found {found}\n{answer.get('error', '')}"
        )
        if error:
            assert answer["error"]["message"]
        elif name:
            self._names[name] = answer | _mover(answer)
        for game, created in zip(fields.get("games", ()), answer.get("created", ()), strict=False):
            self._names[game] = created | _mover(created)

    def _command(self, background=False, **command):
        if command["do"] == "connect":
            command["address"] = self._stagehand.address
        if "path" in command:
            command["path"] = str(self._folder / command["path"])
        self._driver.send(command)
        return {} if background else self._driver.answer()

    def _harness(self, harness, **fields):
        if harness == "await_answer":
            return self._driver.answer()
        if harness == "finish":
            return self._finish(**fields)
        if "game" in fields:
            fields["game"] = self._names[fields["game"]]
        return getattr(self._stagehand, harness)(**fields) or {}

    def _finish(self, game):
        update = self._driver.ask("look", game=game)["update"]
        for position in range(update["position"] + 1, _MOST_ACTIONS):
            action = self._driver.ask("suggest", game=game)["action"]
            update = self._driver.ask("apply", game=game, action=action)["update"]
            assert update["position"] == position
            if "outcome" in update:
                return {"update": update}
        raise AssertionError("The game does not end.")


def _mover(answer):
    """Chance decides who starts a refereed game, so a scenario cannot name that seat itself."""
    turn = answer.get("update", {}).get("turn")
    if turn is None:
        return {}
    token = {"mover": answer["tokens"]["seats"][turn]} if "gameId" in answer else {}
    return token | {"seatToMove": f"seat{turn}"}
