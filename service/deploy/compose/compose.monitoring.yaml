# Adds a Prometheus that scrapes both replicas and evaluates the alerts, at http://127.0.0.1:9090/.
# `docker compose -f compose.yaml -f compose.monitoring.yaml up -d`, with or without the other files.
services:
  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local
      options: { max-size: 20m, max-file: "5" }
    configs:
      - { source: prometheus, target: /etc/prometheus/prometheus.yml }
      - { source: alerts, target: /etc/prometheus/alerts.yaml }
    volumes: ["metrics:/prometheus"]
    # It asks for no key, so it listens on loopback only.
    ports: ["127.0.0.1:9090:9090"]
    networks: [default, calls]
    mem_limit: 1g

configs:
  alerts: { file: monitoring/alerts.yaml }
  prometheus: { file: monitoring/prometheus.yaml }

volumes:
  metrics:
