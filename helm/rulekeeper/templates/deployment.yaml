{{- include "rulekeeper.validate" . -}}
{{- $name := include "rulekeeper.fullname" . -}}
{{- $store := include "rulekeeper.store" . -}}
{{- $selector := include "rulekeeper.selector" (list . "server") | fromYaml -}}
{{- $metricsApart := include "rulekeeper.metricsApart" . -}}
{{- $hasPacks := or .Values.packs.files .Values.packs.existingConfigMap -}}
{{- $server := .Values.server -}}
{{- $keysAreMounted := not (include "rulekeeper.hasOwnKeysFile" .) -}}
{{- $keys := include "rulekeeper.keysSource" . | fromYaml -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rulekeeper.metadata" (list . "server" "" (dict "labels" .Values.deploymentLabels "annotations" .Values.deploymentAnnotations)) | nindent 2 }}
spec:
  {{- with include "rulekeeper.replicas" . }}
  replicas: {{ . }}
  {{- end }}
  {{- range $field, $value := pick .Values "revisionHistoryLimit" "minReadySeconds" "progressDeadlineSeconds" }}
  {{ $field }}: {{ int $value }}
  {{- end }}
  strategy:
    {{- if eq $store "embedded" }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate:
      {{- mergeOverwrite (dict "maxUnavailable" 0 "maxSurge" "25%") (.Values.rollingUpdate | default dict) | toYaml | nindent 6 }}
    {{- end }}
  selector:
    matchLabels:
      {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "rulekeeper.labels" (list . "server" .Values.podLabels) | nindent 8 }}
      annotations:
        {{- /* The server reloads mounted keys, so a change to those replaces no pod. */}}
        checksum/inputs: {{ list ($keysAreMounted | ternary list .Values.auth.apiKeys) .Values.redis.password .Values.packs.files | toJson | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "rulekeeper.pod" (list . .Values) | nindent 6 }}
      terminationGracePeriodSeconds: {{ add $server.drainDelaySeconds $server.shutdownGraceSeconds 10 }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- range . }}
        {{- $ours := dict "labelSelector" (dict "matchLabels" $selector) "matchLabelKeys" (list "pod-template-hash") }}
        - {{ hasKey . "labelSelector" | ternary . (merge (deepCopy .) $ours) | toYaml | nindent 10 | trim }}
        {{- end }}
      {{- end }}
      {{- with .Values.initContainers }}
      initContainers:
        {{- include "rulekeeper.extraContainers" (list $ .) | trim | nindent 8 }}
      {{- end }}
      containers:
        - name: rulekeeper
          {{- include "rulekeeper.container" (list . .Values.image .Chart.AppVersion) | nindent 10 }}
          args: [serve]
          env:
            {{- $settings := dict
              "HOST" $server.host
              "GRPC_PORT" 50051
              "HTTP_PORT" 8080
              "LOG_LEVEL" $server.logLevel
              "LOG_FORMAT" "json"
              "TABLE_TTL" $server.tableTtl
              "MAX_CONNECTION_AGE" $server.maxConnectionAge
              "DRAIN_DELAY" (printf "%ds" (int $server.drainDelaySeconds))
              "SHUTDOWN_GRACE" (printf "%ds" (int $server.shutdownGraceSeconds))
            }}
            {{- range $setting, $key := dict "KEEP_ENDED" "keepEnded" "ARCHIVE_DELAY" "archiveDelay" }}
            {{- if hasKey $server $key }}
            {{- $_ := set $settings $setting (get $server $key) }}
            {{- end }}
            {{- end }}
            {{- range $setting, $key := dict "TOKEN_CPU_LIMIT" "tokenCpuLimit" "MAX_CONNECTIONS" "maxConnections" }}
            {{- with get $server $key }}
            {{- $_ := set $settings $setting (int .) }}
            {{- end }}
            {{- end }}
            {{- with $server.corsOrigins }}
            {{- $_ := set $settings "CORS_ORIGINS" (join "," .) }}
            {{- end }}
            {{- if $keysAreMounted }}
            {{- $_ := set $settings "API_KEYS_FILE" "/etc/rulekeeper/auth/api-keys" }}
            {{- end }}
            {{- if $metricsApart }}
            {{- $_ := set $settings "METRICS_PORT" 9090 }}
            {{- end }}
            {{- if $hasPacks }}
            {{- $_ := set $settings "PACK_DIR" "/etc/rulekeeper/packs" }}
            {{- end }}
            {{- if .Values.tls.enabled }}
            {{- $_ := set $settings "TLS_CERT_FILE" "/etc/rulekeeper/tls/tls.crt" }}
            {{- $_ := set $settings "TLS_KEY_FILE" "/etc/rulekeeper/tls/tls.key" }}
            {{- end }}
            {{- /* Server-side apply refuses a variable that is listed twice. */}}
            {{- range .Values.extraEnv }}
            {{- if hasPrefix "RULEKEEPER_" .name }}
            {{- $_ := unset $settings (trimPrefix "RULEKEEPER_" .name) }}
            {{- end }}
            {{- end }}
            {{- range $setting, $value := $settings }}
            - name: RULEKEEPER_{{ $setting }}
              value: {{ quote $value }}
            {{- end }}
            {{- if not $keysAreMounted }}
            - name: RULEKEEPER_API_KEYS
              valueFrom: {secretKeyRef: {{ toJson $keys }}}
            {{- end }}
            {{- with include "rulekeeper.storeEnv" (list . .Values.extraEnv) }}
            {{- trim . | nindent 12 }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with include "rulekeeper.fields" (pick .Values "envFrom" "lifecycle") }}
          {{- trim . | nindent 10 }}
          {{- end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
            {{- if $metricsApart }}
            - {name: metrics, containerPort: 9090}
            {{- end }}
          {{- /* Kubernetes' own gRPC probe cannot speak TLS. */}}
          {{- range $probe, $path := dict "startupProbe" "/healthz" "livenessProbe" "/healthz" "readinessProbe" "/readyz" }}
          {{ $probe }}:
            httpGet: {path: {{ $path }}, port: http, scheme: {{ $.Values.tls.enabled | ternary "HTTPS" "HTTP" }}}
            {{- with get $.Values $probe }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $keysAreMounted }}
            {{- /* A kubelet never updates a file that is mounted by subPath. */}}
            - {name: rulekeeper-auth, mountPath: /etc/rulekeeper/auth, readOnly: true}
            {{- end }}
            {{- with include "rulekeeper.storeMounts" (list . false) }}
            {{- trim . | nindent 12 }}
            {{- end }}
            {{- if $hasPacks }}
            - {name: packs, mountPath: /etc/rulekeeper/packs, readOnly: true}
            {{- end }}
            {{- if .Values.tls.enabled }}
            - {name: tls, mountPath: /etc/rulekeeper/tls, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
        {{- with .Values.extraContainers }}
        {{- include "rulekeeper.extraContainers" (list $ .) | trim | nindent 8 }}
        {{- end }}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 256Mi}}
        {{- if $keysAreMounted }}
        - name: rulekeeper-auth
          secret:
            secretName: {{ quote $keys.name }}
            items: [{key: {{ quote $keys.key }}, path: api-keys}]
        {{- end }}
        {{- with include "rulekeeper.storeVolumes" . }}
        {{- trim . | nindent 8 }}
        {{- end }}
        {{- if $hasPacks }}
        - {name: packs, configMap: {name: {{ .Values.packs.existingConfigMap | default (print $name "-packs") | quote }}}}
        {{- end }}
        {{- if .Values.tls.enabled }}
        - {name: tls, secret: {secretName: {{ quote .Values.tls.existingSecret }}}}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
