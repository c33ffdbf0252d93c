# A broker, workers and the HTTP service. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - broker.yaml
  - worker.yaml
  - serve.yaml
labels:
  - pairs:
      app.kubernetes.io/name: fewest
    includeSelectors: true
patches:
  - path: pod.yaml
    target:
      kind: Deployment|StatefulSet
