# Every option that can be on at once with the chart's own Redis.
image: {repository: registry.example/rulekeeper, tag: "7", pullPolicy: Always}
imagePullSecrets: [{name: registry}]
rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
minReadySeconds: 5
progressDeadlineSeconds: 900
revisionHistoryLimit: 3
auth: {existingSecret: mine, existingSecretKey: keys}
server:
  logLevel: debug
  tableTtl: 7d
  keepEnded: 365d
  archiveDelay: 1h
  corsOrigins: [https://games.example, https://beta.games.example]
  tokenCpuLimit: 250
  maxConnections: 2000
  maxConnectionAge: 10m
  drainDelaySeconds: 1
  shutdownGraceSeconds: 20
extraEnv:
  - {name: RULEKEEPER_TOKEN_RATE_LIMIT, value: "50"}
  - {name: RULEKEEPER_TABLE_TTL, value: 8d}
envFrom: [{configMapRef: {name: rulekeeper-settings}}]
extraVolumes: [{name: scratch, emptyDir: {}}]
extraVolumeMounts: [{name: scratch, mountPath: /scratch}]
initContainers:
  - name: prepare
    image: registry.example/tools:1
    command: [sh, -c]
    args: [echo prepared > /scratch/note]
    volumeMounts: [{name: scratch, mountPath: /scratch}]
extraContainers: [{name: collector, image: registry.example/collector:1}]
lifecycle: {preStop: {exec: {command: ["true"]}}}
extraObjects:
  - |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ include "rulekeeper.fullname" . }}-settings
    data: {RULEKEEPER_BOT_EFFORT: "7", RULEKEEPER_HTTP_PORT: "1"}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: dashboard}, data: {legend: "{{ pod }}"}}
commonLabels: {example.com/cost-centre: "42", team: platform, release: common}
commonAnnotations: {example.com/contact: platform}
tls: {enabled: true, existingSecret: certificate, serverName: referee.example}
redis:
  existingSecret: mine
  existingSecretKey: password
  appendfsync: everysec
  maxmemory: 100mb
  podAnnotations: {example.com/backup: daily}
  podLabels: {team: storage}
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
  envFrom: [{configMapRef: {name: rulekeeper-settings}}]
  initContainers: [{name: tunnel, image: registry.example/tunnel:1, restartPolicy: Always}]
  extraVolumes: [{name: spare, emptyDir: {}}]
  extraVolumeMounts: [{name: spare, mountPath: /spare}]
  podAnnotations: {example.com/sidecar: "false"}
  podLabels: {team: storage}
service:
  type: LoadBalancer
  annotations: {example.com/internal: "true"}
  labels: {example.com/exposed: "true"}
  loadBalancerClass: example.com/internal
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalTrafficPolicy: Local
  trafficDistribution: PreferClose
  ipFamilyPolicy: SingleStack
  ipFamilies: [IPv4]
gatewayApi:
  enabled: true
  parentRefs: [{name: public, namespace: edge}]
  timeout: 1h
  http:
    hostnames: [games.example]
    path: /referee
    filters: [{type: ResponseHeaderModifier, responseHeaderModifier: {remove: [x-accel-buffering]}}]
    annotations: {example.com/dns: public}
  grpc:
    hostnames: [grpc.games.example]
    parentRefs: [{name: private, namespace: edge, sectionName: grpc}]
    labels: {example.com/exposed: "false"}
ingress:
  enabled: true
  className: edge
  http: {host: referee.example, tlsSecret: edge, annotations: {example.com/timeout: "3600"}}
  grpc:
    host: grpc.referee.example
    path: /rulekeeper.v1.RulesService
    pathType: ImplementationSpecific
    tlsSecret: edge
    labels: {example.com/exposed: "true"}
    serviceAnnotations: {example.com/protocol: h2}
metrics:
  separatePort: true
  serviceMonitor:
    enabled: true
    interval: 15s
    scrapeTimeout: 5s
    relabelings: [{action: labeldrop, regex: container}]
    metricRelabelings: [{action: drop, sourceLabels: [__name__], regex: python_.*}]
    labels: {release: monitoring}
  prometheusRule: {enabled: true, labels: {release: monitoring}}
autoscaling:
  enabled: true
  minReplicas: 3
  maxReplicas: 6
  extraMetrics:
    - type: Pods
      pods: {metric: {name: open_streams}, target: {type: AverageValue, averageValue: 5k}}
  behavior: {scaleUp: {stabilizationWindowSeconds: 30}, scaleDown: {stabilizationWindowSeconds: 0}}
podDisruptionBudget: {maxUnavailable: 25%}
networkPolicy:
  enabled: true
  from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: edge}}}]
  metricsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
  ingress: [{ports: [{port: 8888}]}]
  egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}]}]
resources: {limits: {cpu: 2}}
livenessProbe: {failureThreshold: 9}
automountServiceAccountToken: true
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
runtimeClassName: sandbox
schedulerName: packer
hostAliases: [{ip: 192.0.2.1, hostnames: [database.example]}]
dnsPolicy: ClusterFirst
dnsConfig: {options: [{name: ndots, value: "2"}]}
deploymentAnnotations: {example.com/reload: "true"}
deploymentLabels: {tier: referee}
testPod: always
