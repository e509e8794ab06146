# Turns on HTTP and the web table. There a game's token admits calls with no API key.
# A pod reads this as it starts, so after a change: kubectl rollout restart deployment/tablewright
apiVersion: v1
kind: ConfigMap
metadata:
  name: tablewright-http
  labels: { app.kubernetes.io/name: tablewright }
data:
  TABLEWRIGHT_HTTP_PORT: "8080"
  # The origins of your own pages, with commas between them. The web table itself needs no entry.
  TABLEWRIGHT_ALLOW_ORIGIN: ""
