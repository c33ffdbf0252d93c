apiVersion: v1
kind: Service
metadata:
  name: fewest-serve
spec:
  selector: {app.kubernetes.io/component: serve}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fewest-serve
spec:
  selector:
    matchLabels: {app.kubernetes.io/component: serve}
  template:
    metadata:
      labels: {app.kubernetes.io/component: serve}
    spec:
      containers:
        - name: fewest
          # It waits for the broker, which may start later.
          args: [serve, --listen, ":8080", --server, "nats://fewest-broker:4222", --connect-timeout, "0"]
          env:
            - name: FEWEST_AUTH_TOKEN
              valueFrom:
                secretKeyRef: {name: fewest, key: auth-token}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          livenessProbe:
            tcpSocket: {port: http}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 1Gi}
