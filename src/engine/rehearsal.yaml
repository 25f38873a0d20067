- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-01-01T10:00:00Z"
    name: web-@
    namespace: shop
    uid: deployment-@
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: web-@
  status:
    readyReplicas: 1
- apiVersion: v1
  kind: Service
  metadata:
    name: web-@
    namespace: shop
  spec:
    ports:
    - port: 80
      targetPort: 8080
    selector:
      app: web-@
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      example.com/note: |
        two
        lines
    creationTimestamp: "2026-01-01T10:00:00Z"
    labels:
      app: web-@
    managedFields:
    - fieldsV1:
        f:spec: {}
    name: web-@-bcdfg
    namespace: shop
    ownerReferences:
    - apiVersion: apps/v1
      controller: true
      kind: Deployment
      name: web-@
      uid: deployment-@
    uid: pod-@
  spec:
    containers:
    - env:
      - name: MODE
        value: "a \"quoted\" word"
      image: example.com/web:1.0
      name: web
      ports:
      - containerPort: 8080
      resources:
        requests:
          cpu: 100m
    nodeName: node-1
    volumes:
    - configMap:
        name: settings
      name: settings
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-01-01T10:00:09Z"
      status: "True"
      type: Ready
    containerStatuses:
    - lastState: {}
      name: web
      ready: true
      restartCount: 0
      state:
        running:
          startedAt: "2026-01-01T10:00:05Z"
    phase: Running
    podIP: 192.0.2.1
    startTime: "2026-01-01T10:00:00Z"
