"""The real servers that scenarios share, each started when first needed."""

from urllib.parse import urlsplit

from tests.certificates import make_certificates
from tests.clients.typescript.chromium import SITE
from tests.plugins.installing import python_path
from tests.plugins.quitters import install_quitters
from tests.servers import Server

API_KEY = "the-key-of-the-conformance-suite"
NAMED_KEYS = {
    "club": "the-key-of-the-club-that-is-named-club",
    "rival": "the-key-of-the-club-that-is-named-rival",
}


class Venues:
    def __init__(self, folder, plugin_folders):
        self.plugin_folders = plugin_folders
        self.certificates = make_certificates(folder / "certificates")
        self.stranger = make_certificates(folder / "stranger")
        tls = ["--tls-cert", self.certificates.server_cert]
        tls += ["--tls-key", self.certificates.server_key]
        api_keys = folder / "api-keys"
        lines = [API_KEY, *(f"{key} {name}" for name, key in NAMED_KEYS.items())]
        api_keys.write_text("\n".join(lines))
        self._arguments = {
            "plain": ["--timeout-grace", 0],
            "no-log": ["--log", "none"],
            "cramped": ["--max-entries", 3, "--max-streams", 1],
            "api-key": ["--api-key-file", api_keys],
            "tls": [*tls, "--api-key", API_KEY],
            "mutual-tls": [*tls, "--tls-client-ca", self.certificates.ca],
            "restartable": ["--timeout-grace", 3600],
            "plugins": [],
            "dice": [],
            "replicated": [],
            "replica": [],
        }
        self._games = {"plugins": plugin_folders, "dice": install_quitters(folder / "dice-games")}
        self._folder = folder
        self._servers = {}

    def running(self, name):
        """One that was stopped starts again, on its ports and its log."""
        server = self._servers.get(name)
        if server is None or server.process.poll() is not None:
            port, http_port = (server.port, urlsplit(server.url).port) if server else (0, 0)
            env = {"PYTHONPATH": python_path(self._games[name])} if name in self._games else {}
            arguments = [*self._arguments[name], "--http-port", http_port, "--allow-origin", SITE]
            data = self._folder / ("replicated" if name == "replica" else name)
            self._servers[name] = Server(data, *arguments, port=port, env=env)
        return self._servers[name]

    def close(self):
        for server in self._servers.values():
            server.stop()
