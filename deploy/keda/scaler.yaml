apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: fewest-worker
spec:
  scaleTargetRef:
    name: fewest-worker
  minReplicaCount: 1
  maxReplicaCount: 20
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus:9090
        # The seconds of search that wait, and a minute for each busy thread, so that no busy worker is stopped.
        query: max(fewest_backlog_seconds) + 60 * (sum(fewest_busy_threads) or vector(0))
        # There is no backlog to read while the broker is away. Taken for 0, that would stop the workers.
        ignoreNullValues: "false"
        # What a worker's four threads do in a minute.
        threshold: "240"
