# Every option that can be on at once with the chart's own Redis.
image: {repository: registry.example/rulekeeper, tag: "7", pullPolicy: Always}
imagePullSecrets: [{name: registry}]
auth: {existingSecret: mine, existingSecretKey: keys}
server:
  logLevel: debug
  tableTtl: 7d
  keepEnded: 365d
  archiveDelay: 1h
  corsOrigins: [https://games.example, https://beta.games.example]
  maxConnectionAge: 10m
  drainDelaySeconds: 1
  shutdownGraceSeconds: 20
extraEnv:
  - {name: RULEKEEPER_TOKEN_RATE_LIMIT, value: "50"}
  - {name: RULEKEEPER_TABLE_TTL, value: 8d}
extraVolumes: [{name: scratch, emptyDir: {}}]
extraVolumeMounts: [{name: scratch, mountPath: /scratch}]
tls: {enabled: true, existingSecret: certificate, serverName: referee.example}
redis:
  existingSecret: mine
  existingSecretKey: password
  appendfsync: everysec
  maxmemory: 100mb
  podAnnotations: {example.com/backup: daily}
  nodeSelector: {example.com/disk: fast}
  tolerations: [{key: example.com/storage, operator: Exists}]
externalDatabase: {existingSecret: database, urlKey: uri, caSecret: database-ca, caKey: root.pem}
backup:
  enabled: true
  schedule: 30 2 * * 1-5
  timeZone: Asia/Tokyo
  keep: 2
  deadlineSeconds: 600
  size: 20Gi
  storageClass: cold
  resources: {limits: {cpu: 1}}
  extraEnv: [{name: PGAPPNAME, value: backup}]
  extraVolumes: [{name: spare, emptyDir: {}}]
  extraVolumeMounts: [{name: spare, mountPath: /spare}]
  podAnnotations: {example.com/sidecar: "false"}
  podLabels: {team: storage}
service:
  type: LoadBalancer
  annotations: {example.com/internal: "true"}
ingress:
  enabled: true
  className: edge
  http: {host: referee.example, tlsSecret: edge, annotations: {example.com/timeout: "3600"}}
  grpc: {host: grpc.referee.example, tlsSecret: edge}
metrics:
  separatePort: true
  serviceMonitor: {enabled: true, interval: 15s, labels: {release: monitoring}}
  prometheusRule: {enabled: true, labels: {release: monitoring}}
autoscaling: {enabled: true, minReplicas: 3, maxReplicas: 6}
podDisruptionBudget: {maxUnavailable: 25%}
networkPolicy:
  enabled: true
  from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: edge}}}]
  metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
  egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}]}]
resources: {limits: {cpu: 2}}
livenessProbe: {failureThreshold: 9}
serviceAccount: {name: referee, annotations: {example.com/role: none}}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: example.com/games, operator: Exists}]
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, preference: {matchExpressions: [{key: example.com/fast, operator: Exists}]}}
priorityClassName: games
podAnnotations: {example.com/owner: games}
podLabels: {team: games}
