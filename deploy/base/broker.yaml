apiVersion: v1
kind: Service
metadata:
  name: fewest-broker
spec:
  selector: {app.kubernetes.io/component: broker}
  # Clients of a broker whose disk is full should hear that from the broker.
  publishNotReadyAddresses: true
  ports:
    - {name: nats, port: 4222, targetPort: nats}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: fewest-broker
spec:
  serviceName: fewest-broker
  # A second would be a separate queue. For a cluster, run stock NATS servers.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: broker}
  template:
    metadata:
      labels: {app.kubernetes.io/component: broker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
    spec:
      containers:
        - name: fewest
          args: [broker, --listen, ":4222", --store, /data/store, --metrics, ":9090"]
          ports:
            - {name: nats, containerPort: 4222}
            - {name: metrics, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
          livenessProbe:
            tcpSocket: {port: metrics}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: store, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: store
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
