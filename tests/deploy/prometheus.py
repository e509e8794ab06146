"""A real Prometheus on loopback, with the Compose stack's configuration. Only targets and pace differ."""

import json
import subprocess
import time
import urllib.request
from contextlib import suppress
from urllib.parse import urlencode

import yaml

from tests.deploy.stack import COMPOSE
from tests.programs import require
from tests.servers import free_ports

MONITORING = COMPOSE / "monitoring"


class Prometheus:
    def __init__(self, folder, targets):
        config = yaml.safe_load((MONITORING / "prometheus.yaml").read_text())
        config["global"] = {"scrape_interval": "200ms", "evaluation_interval": "200ms"}
        config["rule_files"] = [str(MONITORING / name) for name in config["rule_files"]]
        [job] = config["scrape_configs"]
        job["static_configs"] = [{"targets": targets}]
        (folder / "prometheus.yaml").write_text(yaml.safe_dump(config))
        self._address = f"127.0.0.1:{free_ports(1)[0]}"
        self._process = subprocess.Popen(
            [
                require("prometheus"),
                "--config.file=prometheus.yaml",
                "--storage.tsdb.path=samples",
                f"--web.listen-address={self._address}",
                "--log.level=warn",
            ],
            cwd=folder,
        )

    def is_ready(self):
        assert self._process.poll() is None
        with suppress(OSError):
            return bool(self.get("rules")["groups"])
        return False

    def get(self, path, **parameters):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://{self._address}/api/v1/{path}?{urlencode(parameters)}"
        with opener.open(url, timeout=30) as reply:
            return json.load(reply)["data"]

    def query(self, expression):
        """Each series's value, by the values of its labels with spaces between them."""
        return {
            " ".join(value for _, value in sorted(each["metric"].items())): float(each["value"][1])
            for each in self.get("query", query=expression)["result"]
        }

    def expect(self, expression, values):
        """On a busy machine a scrape may time out, so it is given some more."""
        deadline = time.monotonic() + 30
        while (found := self.query(expression)) != values:
            assert time.monotonic() < deadline, f"{expression} gives {found}, not {values}"
            time.sleep(0.1)

    def alerts(self):
        """The names of those that are pending or firing."""
        return {alert["labels"]["alertname"] for alert in self.get("alerts")["alerts"]}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
