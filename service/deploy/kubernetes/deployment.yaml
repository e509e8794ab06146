# It needs a PostgreSQL database, and a Secret named tablewright that docs/deploying.md makes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tablewright
  labels: { app.kubernetes.io/name: tablewright }
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: tablewright }
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app.kubernetes.io/name: tablewright }
    spec:
      # Otherwise Kubernetes sets TABLEWRIGHT_PORT to the Service's URL, and the server does not start.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # At least the drain delay, the grace and 5 seconds more.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: { app.kubernetes.io/name: tablewright }
      containers:
        - name: referee
          image: registry.example.com/tablewright:3.0.0 # Where you have pushed the image.
          env:
            - { name: TABLEWRIGHT_LOG_URL_FILE, value: /etc/tablewright/log-url }
            - { name: TABLEWRIGHT_KEYS_FILE, value: /etc/tablewright/keys.json }
            - { name: TABLEWRIGHT_API_KEY_FILE, value: /etc/tablewright/api-keys }
            - { name: TABLEWRIGHT_METRICS_PORT, value: "9464" }
            # Calls still arrive while the pod's removal spreads through the cluster.
            - { name: TABLEWRIGHT_DRAIN_DELAY, value: "10" }
            - { name: TABLEWRIGHT_GRACE, value: "10" }
          # HTTP and the web table are off until the folder `http` is applied.
          envFrom:
            - configMapRef: { name: tablewright-http, optional: true }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: health, containerPort: 50052 }
            - { name: metrics, containerPort: 9464 }
          startupProbe:
            grpc: { port: 50052, service: liveness }
            periodSeconds: 2
            failureThreshold: 150
          # Readiness follows the log, so with the database down no pod is ready, even for open games.
          # Liveness does not, since a restart would not mend the log.
          readinessProbe:
            grpc: { port: 50052 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            grpc: { port: 50052, service: liveness }
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { cpu: "2", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            # Mounted whole, with no subPath, so that a rotated key file reaches running pods.
            - { name: secrets, mountPath: /etc/tablewright, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        - name: secrets
          secret: { secretName: tablewright, defaultMode: 0440 }
        - name: data
          emptyDir: { sizeLimit: 1Gi }
