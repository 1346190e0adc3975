# docs/kubernetes.md explains upgrades and backups, and docs/operations.md sizing and alerts.

image:
  # Build the image with `make image`, push it where the cluster can pull it, and name it here.
  repository: rulekeeper
  # If empty, the chart's appVersion is used.
  tag: ""
  # A digest, sha256:…, overrides the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Ignored with autoscaling. More than one replica needs Redis.
replicaCount: 2
# With no Redis, the one pod stops before its successor starts, and this is ignored.
rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
minReadySeconds: 0
progressDeadlineSeconds: 600
revisionHistoryLimit: 10

# With no keys and no Secret, a key is generated once and kept across upgrades. That needs Helm
# to read the cluster, so with `helm template` or Argo CD, use existingSecret here and for Redis.
auth:
  # Each is a line of the keys file: KEY, or "KEY name=dashboard scope=read". Running pods pick up
  # a change, usually within two minutes.
  apiKeys: []
  # A Secret of your own, and the name of its entry that holds such lines.
  existingSecret: ""
  existingSecretKey: api-keys

server:
  # Use "::" on an IPv6 or dual-stack cluster.
  host: 0.0.0.0
  # debug, info (a line for each call), warning or error.
  logLevel: info
  # How long a table that went idle or was cancelled is kept.
  tableTtl: 30d
  # How long a finished game is kept, such as 365d. 0 is for ever.
  keepEnded: 0
  # How long an ended table's live copy stays after it has been archived. Use 1h while replicas of
  # 0.1.0 are running, since they can read only that copy.
  archiveDelay: 30s
  # The web origins that may call from a browser, such as https://games.example.
  corsOrigins: []
  # Milliseconds of a pod's time that each token may use in a second.
  tokenCpuLimit: 100
  # Connections to each of a pod's two ports.
  maxConnections: 10000
  # Clients reconnect this often, which is how a new pod gets its share of them.
  maxConnectionAge: 5m
  # After SIGTERM a pod keeps serving for this long, while load balancers drop it.
  drainDelaySeconds: 5
  # Its calls then have this long to finish. The pod's grace period is the sum, plus 10 seconds.
  shutdownGraceSeconds: 10

# Environment variables for the settings that this file lacks, such as
# {name: RULEKEEPER_TOKEN_RATE_LIMIT, value: "50"}, and for OpenTelemetry's OTEL_* variables.
extraEnv: []
# Variables from ConfigMaps and Secrets. Those that the chart or extraEnv sets override them.
envFrom: []
extraVolumes: []
extraVolumeMounts: []
# More containers for the server's pods. One with no securityContext gets the one below.
initContainers: []
extraContainers: []
# Hooks for the server's container. It drains by itself, and a preStop hook uses its grace period.
lifecycle: {}

# More objects to install, one in each entry. An entry that is a string is rendered as a template.
extraObjects: []
# For every object and pod. Selectors never have them, so an upgrade can change them, though that
# replaces every pod, Redis's too.
commonLabels: {}
# For every object. Pods have podAnnotations.
commonAnnotations: {}

# Packs to serve besides the bundled ones. A pod reads them when it starts.
packs:
  # The contents of each file, by name. A change replaces the pods. For example:
  # --set-file 'packs.files.mine\.toml=mine.toml'
  files: {}
  # Or a ConfigMap of your own. After changing it, restart the Deployment.
  existingConfigMap: ""

# TLS on both of the server's ports. A renewed certificate is loaded without a restart.
tls:
  enabled: false
  # A kubernetes.io/tls Secret, such as cert-manager writes. `helm test` trusts its ca.crt, if any.
  existingSecret: ""
  # A name in the certificate, for `helm test` and the notes. The default is
  # <service>.<namespace>.svc.
  serverName: ""

# The chart's own Redis: one pod, with an append-only file, that never evicts.
redis:
  # It is not installed if externalRedis has a URL, even when this is true.
  enabled: true
  image:
    # CRI-O may refuse a name without its registry. If so, put that in front.
    repository: redis
    tag: 8.8-alpine
    digest: ""
    pullPolicy: IfNotPresent
  # With no password and no Secret, a password is generated once and kept across upgrades.
  password: ""
  existingSecret: ""
  existingSecretKey: redis-password
  # `always` puts a move on disk before it is acknowledged. `everysec` is quicker, and can lose
  # the last second or two if the node dies.
  appendfsync: always
  # New tables are refused from 80% of this. Keep it to half the memory limit, because Redis forks
  # to rewrite its append-only file. With no database, finished games stay here for
  # server.keepEnded. Each takes at most 4 KB (LITS), 8 KB (Injawara) or 16 KB (Tenpenny Parks).
  maxmemory: 512mb
  # Kubernetes does not let an upgrade change these. To grow the volume, edit its claim.
  persistence:
    enabled: true
    size: 4Gi
    # If empty, the cluster's default is used.
    storageClass: ""
  resources:
    requests: {cpu: 100m, memory: 1Gi}
    limits: {memory: 1Gi}
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 999
    runAsGroup: 999
    fsGroup: 999
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# A Redis, Sentinel or Cluster of your own. docs/redis.md lists the forms of URL.
externalRedis:
  # A URL with no password in it: redis://host, redis+sentinel://a,b,c/name or
  # redis+cluster://a,b,c.
  url: ""
  # A Secret of your own, and its entry that holds the password.
  existingSecret: ""
  existingSecretKey: redis-password
  # In place of `url`, the entry of that Secret that holds a whole URL, which may hold passwords.
  existingSecretUrlKey: ""
  # A Secret to mount at /etc/rulekeeper/redis-tls, so that a URL can end in
  # ?ssl_ca_certs=/etc/rulekeeper/redis-tls/ca.crt
  tlsSecret: ""

# A PostgreSQL database of your own, for finished games, players and translations. It works only
# beside Redis. If Redis already holds any of those, move them as docs/kubernetes.md describes.
externalDatabase:
  # A Secret of your own, and its entry that holds the whole URL:
  # postgresql://user:password@host/database
  existingSecret: ""
  urlKey: url
  # A Secret, and its entry that holds the certificate of the database's authority. It is mounted
  # as /etc/rulekeeper/database-tls/ca.crt, and makes sslmode=verify-full the URL's default.
  caSecret: ""
  caKey: ca.crt

# With no Redis at all, one replica keeps everything in the embedded store, on this volume.
# `helm uninstall` keeps the volume's claim.
persistence:
  enabled: true
  size: 1Gi
  storageClass: ""

# A CronJob that backs everything up to a volume while play goes on. Its pods have the server's
# image, security contexts, nodeSelector, tolerations and node affinity. With the embedded store
# they run on the server's node.
backup:
  enabled: false
  schedule: "0 4 * * *"
  timeZone: Etc/UTC
  # How many files to keep. Older ones are deleted only after a new backup has succeeded, so the
  # volume needs room for one more.
  keep: 7
  # A backup that takes longer, with its two retries, is stopped and fails.
  deadlineSeconds: 3600
  # The chart makes a claim of this size and class, which `helm uninstall` keeps.
  size: 8Gi
  storageClass: ""
  # Or a claim of your own.
  existingClaim: ""
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
  # The server's values of these names do not apply to a backup. Repeat here what it needs to reach
  # the store, such as PGPASSWORD or a client certificate.
  extraEnv: []
  envFrom: []
  extraVolumes: []
  extraVolumeMounts: []
  # A sidecar, such as a database proxy, goes here with `restartPolicy: Always`.
  initContainers: []
  podAnnotations: {}
  podLabels: {}

service:
  type: ClusterIP
  grpcPort: 50051
  httpPort: 8080
  # With 0, Kubernetes chooses, if the type has node ports.
  grpcNodePort: 0
  httpNodePort: 0
  # These are the Service's fields of the same names, and are left out if empty.
  loadBalancerClass: ""
  loadBalancerSourceRanges: []
  externalTrafficPolicy: ""
  trafficDistribution: ""
  ipFamilyPolicy: ""
  ipFamilies: []
  annotations: {}
  labels: {}

# Gateway API routes, for a Gateway that you already have. Give hostnames for either port, or both.
gatewayApi:
  enabled: false
  # For example, [{name: public, namespace: gateways, sectionName: https}]. A route's own
  # parentRefs take the place of these.
  parentRefs: []
  # How long an HTTPRoute lets a request last, streams included. 0s is for ever. Use "" if your
  # gateway does not support timeouts.
  timeout: 0s
  # REST, event streams, the WebSocket, gRPC-Web and the web page.
  http:
    hostnames: []
    # A prefix such as /referee, which the gateway removes.
    path: /
    parentRefs: []
    filters: []
    annotations: {}
    labels: {}
  grpc:
    hostnames: []
    # Use HTTPRoute to share a hostname with `http`, or to apply `timeout`, which a GRPCRoute lacks.
    kind: GRPCRoute
    parentRefs: []
    filters: []
    annotations: {}
    labels: {}

# Each port has an Ingress and a host of its own. Give either host, or both.
ingress:
  enabled: false
  className: ""
  # Whose annotations to add: traefik, nginx (for ingress-nginx) or none. If empty, it is traefik
  # when className has that word in it, and nginx otherwise.
  controller: ""
  # REST, event streams, the WebSocket, gRPC-Web and the web page.
  http:
    host: ""
    # The server's paths start at the root, so your controller must remove any prefix of your own.
    path: /
    pathType: Prefix
    # The Secret with the host's certificate.
    tlsSecret: ""
    annotations: {}
    labels: {}
    # With any of these, the Ingress gets a Service of its own that has them.
    serviceAnnotations: {}
  grpc:
    host: ""
    path: /
    pathType: Prefix
    # Most controllers carry gRPC only over TLS.
    tlsSecret: ""
    annotations: {}
    labels: {}
    serviceAnnotations: {}

metrics:
  # /metrics needs no credential. This moves it from the HTTP port to port 9090, which has no TLS
  # and is exposed only by the headless Service. An Ingress, a Gateway route, TLS, a network
  # policy, or a Service type other than ClusterIP moves it there too.
  separatePort: false
  # These two need the Prometheus Operator. Give them the labels that your Prometheus selects.
  serviceMonitor:
    enabled: false
    interval: 30s
    scrapeTimeout: ""
    relabelings: []
    metricRelabelings: []
    labels: {}
  # The alerts in files/alerts.yaml, for the series that the ServiceMonitor collects.
  prometheusRule:
    enabled: false
    labels: {}

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  # A percentage of the CPU request. A pod serves calls on one core, so keep request × target under
  # 700m.
  targetCPUUtilizationPercentage: 100
  # More entries for the autoscaler's `metrics`.
  extraMetrics: []
  # The autoscaler's `behavior`. Unless this has scaleDown.policies, at most one pod goes a minute.
  behavior: {}

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
  # Unless it is 0, this takes the place of maxUnavailable.
  minAvailable: 0

# Lets only the server and its backups reach the chart's Redis, and lets them reach only Redis and
# DNS.
networkPolicy:
  enabled: false
  # The peers that may call, your ingress controller among them. If empty, everyone may.
  from: []
  # The peers that may read the metrics. If empty, everyone may.
  metricsFrom: []
  # More ingress rules for the server's pods, such as for a sidecar's port.
  ingress: []
  # More egress rules, for the server and its backups. An external Redis, a database and a trace
  # collector each need one.
  egress: []

# There is no CPU limit, since throttling would stall every call on the pod's one event loop.
resources:
  requests: {cpu: 500m, memory: 384Mi}
  limits: {memory: 1Gi}

# None of the probes depends on Redis or the database.
startupProbe: {periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 60}
livenessProbe: {periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
readinessProbe: {periodSeconds: 5, timeoutSeconds: 3, failureThreshold: 3}

# These meet the restricted pod security standard. On OpenShift, set the three ids to null, here
# and for Redis.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
# For every container, Redis's too.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# The server never calls Kubernetes. Mount a token in its pods only if a sidecar needs one.
automountServiceAccountToken: false
serviceAccount:
  create: true
  name: ""
  annotations: {}

# A constraint with no labelSelector gets the selector of the server's pods.
topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
runtimeClassName: ""
schedulerName: ""
hostAliases: []
dnsPolicy: ""
dnsConfig: {}
podAnnotations: {}
podLabels: {}
deploymentAnnotations: {}
deploymentLabels: {}

# When to render the pod of `helm test`: always, never, or auto, which leaves it out of
# `helm template`, and so out of Argo CD and Kustomize.
testPod: auto

nameOverride: ""
fullnameOverride: ""
