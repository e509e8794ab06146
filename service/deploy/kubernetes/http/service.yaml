# A Service of its own, so that opening it to players does not open the gRPC port too.
apiVersion: v1
kind: Service
metadata:
  name: tablewright-http
  labels: { app.kubernetes.io/name: tablewright }
spec:
  selector: { app.kubernetes.io/name: tablewright }
  ports:
    - { name: http, port: 8080, targetPort: 8080, appProtocol: http }
