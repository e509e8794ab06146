"""The Compose file's replicas and proxy as plain processes on loopback.

Their settings are those that Compose itself reads from the file. Only addresses and paths differ.
"""

import json
import shutil
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path

import grpc

from tablewright.v1.referee_pb2 import ListRulesetsRequest
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.deploy.dockerfile import image_environment
from tests.deploy.tables import options_for
from tests.failures.bots import wait_until
from tests.http_port.connect import Caller
from tests.programs import ROOT, require
from tests.servers import TABLEWRIGHT, Server, clean_environment, free_ports

COMPOSE = ROOT / "service/deploy/compose"
REPLICAS = ("referee-1", "referee-2")


def compose_config(folder, *files, **variables):
    arguments = [f"--file={folder / file}" for file in ("compose.yaml", *files)]
    return subprocess.run(
        [require("docker-compose"), *arguments, "config", "--format=json"],
        env=clean_environment(**variables),
        capture_output=True,
        text=True,
    )


def copy_with_secrets(folder):
    shutil.copytree(COMPOSE, folder, ignore=shutil.ignore_patterns("secrets", ".env"))
    subprocess.run([folder / "make-secrets", *TABLEWRIGHT], check=True)
    return folder


class Stack:
    """`certificates` adds compose.tls.yaml, and `http` compose.http.yaml. `variables` go to Compose."""

    def __init__(self, folder, log, certificates=None, http=False, **variables):
        self._folder = copy_with_secrets(folder / "compose")
        secrets = self._folder / "secrets"
        (secrets / "log-url").write_text(log)
        self.api_key = (secrets / "api-keys").read_text().strip()
        self._certificates = certificates
        overlays = ["compose.http.yaml"] if http else []
        if certificates is not None:
            overlays.append("compose.tls.yaml")
            shutil.copy(certificates.server_cert, secrets / "tls-cert")
            shutil.copy(certificates.server_key, secrets / "tls-key")
        self._config = json.loads(compose_config(self._folder, *overlays, **variables).stdout)
        ports = iter(free_ports(9))
        self.address = f"127.0.0.1:{next(ports)}"
        self.url = f"{'https' if certificates else 'http'}://{self.address}"
        self._http_ports = {name: next(ports) for name in REPLICAS if http}
        self._ports = {name: (next(ports), next(ports), next(ports)) for name in REPLICAS}
        self.replicas = {}
        self._proxy = None

    def start_replica(self, name, **changes):
        """Return once the proxy sends calls to it. `changes` are to its variables."""
        port, health_port, metrics_port = self._ports[name]
        settings = image_environment() | self._environment(name) | changes
        del settings["PATH"]
        settings |= {
            "TABLEWRIGHT_HOST": "127.0.0.1",
            "TABLEWRIGHT_HEALTH_PORT": health_port,
            "TABLEWRIGHT_METRICS_PORT": metrics_port,
        }
        if self._http_ports:
            settings["TABLEWRIGHT_HTTP_PORT"] = self._http_ports[name]
        replica = self.replicas[name] = Server(self._folder / name, port=port, env=settings)
        wait_until(lambda: self._is_reached(replica), f"the proxy reaches {name}")
        if self._http_ports:
            wait_until(lambda: self._is_reached_by_http(replica), f"HTTP reaches {name}")

    def caller(self, **options):
        """Of HTTP, through the proxy."""
        tls = self._certificates and ssl.create_default_context(cafile=self._certificates.ca)
        return Caller(self, tls=tls, **options)

    def channel(self):
        if self._certificates is None:
            return grpc.insecure_channel(self.address)
        credentials = grpc.ssl_channel_credentials(self._certificates.ca.read_bytes())
        return grpc.secure_channel(self.address, credentials)

    def __enter__(self):
        try:
            self._start_proxy()
            for name in REPLICAS:
                self.start_replica(name)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for replica in self.replicas.values():
            replica.kill()
            replica.process.stdout.close()
        if self._proxy is not None:
            self._proxy.kill()
            self._proxy.wait()

    def _start_proxy(self):
        for mount in self._config["services"]["proxy"]["configs"]:
            text = Path(self._config["configs"][mount["source"]]["file"]).read_text()
            target = Path(self._localize("proxy", mount["target"]))
            target.parent.mkdir(exist_ok=True)
            target.write_text(self._localize("proxy", text))
        settings = self._environment("proxy") | {"TRAEFIK_ENTRYPOINTS_GRPC_ADDRESS": self.address}
        self._proxy = subprocess.Popen([require("traefik")], env=settings, cwd=self._folder)

    def _is_reached(self, replica):
        assert self._proxy.poll() is None, "the proxy has stopped"
        with self.channel() as channel, suppress(grpc.RpcError):
            stub = RefereeServiceStub(channel)
            stub.ListRulesets(ListRulesetsRequest(), **options_for(self.api_key))
        return "ListRulesets" in replica.stderr()

    def _is_reached_by_http(self, replica):
        self.caller().post("GetPublicKeys", b"{}")
        return "GetPublicKeys" in replica.stderr()

    def _environment(self, name):
        settings = self._config["services"][name]["environment"]
        return {variable: self._localize(name, value) for variable, value in settings.items()}

    def _localize(self, name, text):
        for secret in self._config["services"][name].get("secrets", []):
            text = text.replace(secret["target"], self._config["secrets"][secret["source"]]["file"])
        for replica, (port, _, _) in self._ports.items():
            inside = f"{replica}:{image_environment()['TABLEWRIGHT_PORT']}"
            text = text.replace(inside, f"127.0.0.1:{port}")
        for replica, port in self._http_ports.items():
            inside = self._config["services"][replica]["environment"]["TABLEWRIGHT_HTTP_PORT"]
            text = text.replace(f"{replica}:{inside}", f"127.0.0.1:{port}")
        assert "//referee" not in text, "the proxy would look beyond loopback"
        return text.replace("/etc/proxy", str(self._folder / "etc-proxy"))
