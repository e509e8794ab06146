"""A real PostgreSQL on loopback, in a temporary folder, for tests and benchmarks."""

import atexit
import hashlib
import hmac
import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from base64 import b64encode
from functools import cache
from pathlib import Path

import psycopg
import pytest

from tests.programs import require
from tests.servers import free_ports

PASSWORD = "a-password-for-tests"


def as_postgres(*command):
    """PostgreSQL refuses to run as root.

    Popen's `user` would take a true fork, whose child can crash in gRPC's handlers before it starts.
    """
    if os.geteuid() != 0:
        return command
    nobody = pwd.getpwnam("nobody")
    account = [f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
    return [require("setpriv"), *account, *command]


def give_to_postgres(folder):
    if os.geteuid() == 0:
        shutil.chown(folder, "nobody")


def quick_verifier():
    """PASSWORD as SCRAM stores it, with one round of hashing. Each connection would pay for 4,096."""
    salt = b"a salt for tests"
    salted = hashlib.pbkdf2_hmac("sha256", PASSWORD.encode(), salt, 1)
    stored_key = hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest()
    server_key = hmac.digest(salted, b"Server Key", "sha256")
    parts = [b64encode(part).decode() for part in (salt, stored_key, server_key)]
    return "SCRAM-SHA-256$1:{}${}:{}".format(*parts)


class Postgres:
    """Running once this returns. `settings` are those of postgresql.conf."""

    def __init__(self, standby_of=None, env=None, **settings):
        self._programs = Path(require("initdb")).resolve().parent
        # pytest's own folders are closed to other users.
        self.folder = Path(tempfile.mkdtemp(prefix="tablewright-postgres-"))
        [self.port] = free_ports(1)
        self._data = self.folder / "data"
        self._settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
        } | settings
        self._numbers = itertools.count(1)
        self._process = None
        self._env = ["env", *(f"{name}={value}" for name, value in (env or {}).items())]
        atexit.register(self.close)
        give_to_postgres(self.folder)
        if standby_of is None:
            (self.folder / "password").write_text(PASSWORD)
            (self.folder / "password").chmod(0o644)
            options = "-U postgres --pwfile=password --auth=scram-sha-256 -E UTF8 --no-locale"
            self._run("initdb", *options.split())
        else:
            self._run("pg_basebackup", "-R", "--checkpoint=fast", "-d", standby_of.url())
        self.start()

    def url(self, database="postgres", user="postgres"):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        """The URL of an empty database, for an owner with no other right. `options` go to CREATE DATABASE."""
        name = f"log{next(self._numbers)}"
        self.execute(f"CREATE ROLE {name} LOGIN PASSWORD '{quick_verifier()}'")
        self.execute(f"CREATE DATABASE {name} OWNER {name} {options}")
        return self.url(name, name)

    def execute(self, statement, url=None):
        """By default as the superuser. Returns the rows, if there are any."""
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return None if cursor.description is None else cursor.fetchall()

    def start(self):
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        with (self.folder / "output").open("ab") as output:
            self._process = subprocess.Popen(
                as_postgres(*self._env, self._programs / "postgres", "-D", self._data, *settings),
                stdout=output,
                stderr=output,
                cwd=self.folder,
            )
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                psycopg.connect(self.url()).close()
            except psycopg.OperationalError:
                time.sleep(0.05)
            else:
                return
        raise RuntimeError(f"PostgreSQL did not start: {(self.folder / 'output').read_text()}")

    def stop(self, *, crash=False):
        """A crash writes nothing more, so the next start recovers from the write-ahead log."""
        if self._process is not None:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait(timeout=120)

    def restart(self, *, crash=False):
        self.stop(crash=crash)
        self.start()

    @property
    def pid(self):
        return self._process.pid

    def close(self):
        self.stop(crash=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _run(self, program, *arguments):
        done = subprocess.run(
            as_postgres(self._programs / program, "--no-sync", "-D", self._data, *arguments),
            capture_output=True,
            text=True,
            cwd=self.folder,
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


@cache
def shared_postgres():
    """One for the whole process, stopped at its exit. A test that restarts it must leave it running.

    Only a crash of the machine would need its fsyncs, and nobody returns to its many old databases.
    """
    return Postgres(fsync="off", autovacuum="off")


def new_log(store, folder):
    """A value for --log, where `store` is "sqlite" or "postgres"."""
    return shared_postgres().new_database() if store == "postgres" else str(folder / "log.sqlite")


@pytest.fixture(name="log", params=["sqlite", "postgres"])
def log_in_each_store(request, tmp_path):
    return new_log(request.param, tmp_path)
