# The base, with workers that follow the backlog. It needs KEDA, and a Prometheus that scrapes the pods.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - scaler.yaml
