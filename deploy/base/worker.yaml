apiVersion: apps/v1
kind: Deployment
metadata:
  name: fewest-worker
spec:
  # There is no number of replicas here, so that applying this again undoes no scaling.
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      containers:
        - name: fewest
          args: [worker, --server, "nats://fewest-broker:4222", --metrics, ":9090", --log-results=false]
          ports:
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
          # /healthz also fails while the broker is away, which no restart would mend.
          livenessProbe:
            tcpSocket: {port: metrics}
          # A worker takes its threads and its memory from the limits. Building the tables of 5x5 needs 4Gi.
          resources:
            requests: {cpu: "4", memory: 4Gi}
            limits: {cpu: "4", memory: 4Gi}
          volumeMounts:
            - {name: tables, mountPath: /cache}
      volumes:
        - name: tables
          emptyDir: {sizeLimit: 3Gi}
