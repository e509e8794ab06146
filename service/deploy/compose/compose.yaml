# Two replicas on PostgreSQL, behind Traefik. Run ./make-secrets once, then `docker compose up -d`.
# Without compose.tls.yaml the proxy has no TLS, and so listens on loopback only.
name: tablewright

x-hardened: &hardened
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # By default Docker keeps every line, until the disk that holds the database is full.
  logging:
    driver: local
    options: { max-size: 20m, max-file: "5" }

# The replicas are two services, so that each can be restarted while the other serves.
x-referee: &referee
  <<: *hardened
  build: ../../..
  environment:
    TABLEWRIGHT_LOG_URL_FILE: /run/secrets/log-url
    TABLEWRIGHT_KEYS_FILE: /run/secrets/keys.json
    TABLEWRIGHT_API_KEY_FILE: /run/secrets/api-keys
    TABLEWRIGHT_METRICS_PORT: "9464"
    # Long enough for the proxy's health check to notice.
    TABLEWRIGHT_DRAIN_DELAY: "3"
    TABLEWRIGHT_GRACE: "10"
  secrets: [log-url, keys.json, api-keys]
  networks: [calls, log]
  depends_on:
    postgres: { condition: service_healthy }
  # At least the drain delay, the grace and 5 seconds more.
  stop_grace_period: 20s
  mem_limit: 1g

services:
  referee-1: *referee
  referee-2: *referee

  proxy:
    <<: *hardened
    image: traefik:v3.7
    user: "65534:65534"
    environment:
      TRAEFIK_ENTRYPOINTS_GRPC_ADDRESS: ":50051"
      # By default a stream is cut after a minute.
      TRAEFIK_ENTRYPOINTS_GRPC_TRANSPORT_RESPONDINGTIMEOUTS_READTIMEOUT: "0"
      # Past this, a connection's next call waits in silence. It is more than both replicas admit,
      # so that they refuse a watch first, with a reason, and a move still gets through.
      TRAEFIK_ENTRYPOINTS_GRPC_HTTP2_MAXCONCURRENTSTREAMS: "25000"
      TRAEFIK_PROVIDERS_FILE_DIRECTORY: /etc/proxy
      TRAEFIK_GLOBAL_CHECKNEWVERSION: "false"
      TRAEFIK_GLOBAL_SENDANONYMOUSUSAGE: "false"
      TRAEFIK_LOG_FORMAT: json
      # The origins of the pages that may call, with commas between them.
      WEB_ORIGINS: ${WEB_ORIGINS:-http://localhost:8000}
    configs:
      - { source: routes, target: /etc/proxy/routes.yaml }
    ports: ["127.0.0.1:50051:50051"]
    networks: [default, calls]
    # It waits 10 seconds for its streams to end.
    stop_grace_period: 15s
    # Room for all the watches that the replicas admit. docs/deploying.md has the figures.
    mem_limit: 3g

  postgres:
    <<: *hardened
    image: postgres:15
    user: postgres
    environment:
      POSTGRES_USER: tablewright
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres-password
    secrets: [postgres-password]
    volumes: ["log:/var/lib/postgresql/data"]
    tmpfs: ["/tmp", "/var/run/postgresql:mode=1777"]
    networks: [log]
    healthcheck:
      # Over TCP, since the server that runs during the first set-up listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tablewright]
      interval: 5s
      start_period: 30s
    stop_grace_period: 1m

configs:
  routes: { file: proxy/routes.yaml }

secrets:
  api-keys: { file: secrets/api-keys }
  keys.json: { file: secrets/keys.json }
  log-url: { file: secrets/log-url }
  postgres-password: { file: secrets/postgres-password }

networks:
  calls: { internal: true }
  log: { internal: true }

volumes:
  log:
