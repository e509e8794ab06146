"""Talking to the drivers that clients/conformance/README.md describes."""

import json
import queue
import subprocess
import tempfile
import threading
from importlib import import_module

import pytest
from google.protobuf import json_format

from tablewright.v1 import game_pb2, log_pb2, referee_pb2
from tests.servers import clean_environment

DRIVERS = {
    "blocking": ("python", "driver_command"),
    "asyncio": ("python", "asyncio_driver_command"),
    "go": ("go", "driver_command"),
    "java": ("java", "driver_command"),
    "typescript": ("typescript", "driver_command"),
}

_PATIENCE_SECONDS = 120
_MESSAGES = {
    "action": game_pb2.Action,
    "actions": referee_pb2.LegalAction,
    "games": referee_pb2.GameSummary,
    "legalAction": referee_pb2.LegalAction,
    "receipt": log_pb2.Receipt,
    "reply": referee_pb2.WatchGamesResponse,
    "rulesets": referee_pb2.Ruleset,
    "tokens": referee_pb2.Tokens,
    "update": referee_pb2.Update,
    "view": game_pb2.View,
}


def driver_command(name):
    """Build the driver if need be. Without its toolchain, the test skips."""
    language, function = DRIVERS[name]
    return getattr(import_module(f"tests.clients.{language}.toolchain"), function)()


def as_json(message):
    """One spelling for every language's proto JSON: with all defaults written."""
    return json_format.MessageToDict(message, always_print_fields_with_no_presence=True)


def _respelt(answer):
    return {name: _respell(name, value) for name, value in answer.items() if value is not None}


def _respell(name, value):
    if name == "created":
        return [_respelt(answer) for answer in value]
    if name not in _MESSAGES:
        return value
    if isinstance(value, list):
        return [_respell(name, item) for item in value]
    return as_json(json_format.ParseDict(value, _MESSAGES[name]()))


class Driver:
    def __init__(self, command, **variables):
        self.owes_answer = False
        self._stderr = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self._process = subprocess.Popen(
            [*map(str, command)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            encoding="utf-8",
            env=clean_environment(**variables),
        )
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, command):
        self.owes_answer = True
        print(json.dumps(command), file=self._process.stdin, flush=True)

    def answer(self):
        try:
            line = self._lines.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            line = None
        if line is None:
            self._stderr.seek(0)
            pytest.fail(f"The driver gave no answer. Its stderr:\n{self._stderr.read()[-4000:]}")
        self.owes_answer = False
        return _respelt(json.loads(line))

    def ask(self, do, **fields):
        """A command that must succeed."""
        self.send({"do": do, **fields})
        answer = self.answer()
        assert "error" not in answer, answer
        return answer

    def close(self):
        """A driver that hangs here has a client that does not let its program exit."""
        try:
            self._process.stdin.close()
            if not self.owes_answer:
                assert self._process.wait(timeout=_PATIENCE_SECONDS) == 0
        finally:
            self._process.kill()
            self._process.wait()
            self._stderr.close()

    def _read(self):
        with self._process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
