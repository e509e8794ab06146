# Adds HTTP and the web table, on the proxy's one port. There a game's token admits calls with no API key.
# `docker compose -f compose.yaml -f compose.http.yaml up -d`, with or without compose.tls.yaml.
x-referee: &referee
  environment:
    TABLEWRIGHT_HTTP_PORT: "8080"
    # The same pages that may call by gRPC-Web. The web table itself needs no entry.
    TABLEWRIGHT_ALLOW_ORIGIN: ${WEB_ORIGINS:-http://localhost:8000}
  # Each watch takes a connection of its own, and Docker may allow only 1,024.
  ulimits: { nofile: 65536 }

services:
  referee-1: *referee
  referee-2: *referee

  proxy:
    configs:
      - { source: http, target: /etc/proxy/http.yaml }

configs:
  http: { file: proxy/http.yaml }
