# To be told of an alert, add an `alerting` section that names your Alertmanager.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  # The alerts and the dashboard go by this name. Give each further worker's port as a target too.
  - job_name: tablewright
    static_configs:
      - targets: ["referee-1:9464", "referee-2:9464"]
