# What every pod has. The kind and name are replaced by each target's.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # The services' variables would begin with FEWEST_, as those of the flags do.
      enableServiceLinks: false
      # A process hands its work back within 8 seconds of SIGTERM.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: fewest
          image: fewest
          imagePullPolicy: IfNotPresent
          env:
            - name: FEWEST_TOKEN
              valueFrom:
                secretKeyRef: {name: fewest, key: broker-token}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
