{{- if eq (include "rulekeeper.store" .) "bundled" -}}
{{- $redis := .Values.redis -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "rulekeeper.metadata" (list . "redis" "-redis") | nindent 2 }}
spec:
  selector:
    {{- include "rulekeeper.selector" (list . "redis") | nindent 4 }}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "rulekeeper.metadata" (list . "redis" "-redis") | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "rulekeeper.fullname" . }}-redis
  selector:
    matchLabels:
      {{- include "rulekeeper.selector" (list . "redis") | nindent 6 }}
  template:
    metadata:
      {{- /* No version is among these, so that upgrading the server does not restart Redis. */}}
      labels:
        {{- $selector := include "rulekeeper.selector" (list . "redis") | fromYaml }}
        {{- merge $selector ($redis.podLabels | default dict) (.Values.commonLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        checksum/password: {{ sha256sum $redis.password | quote }}
        {{- with $redis.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "rulekeeper.pod" (list . $redis) | nindent 6 }}
      containers:
        - name: redis
          {{- include "rulekeeper.container" (list . $redis.image "") | nindent 10 }}
          command: [redis-server]
          args:
            - --dir
            - /data
            - --appendonly
            - "yes"
            - --appendfsync
            - {{ quote $redis.appendfsync }}
            - --save
            - ""
            - --maxmemory
            - {{ quote $redis.maxmemory }}
            - --maxmemory-policy
            - noeviction
            - --requirepass
            - $(REDISCLI_AUTH)
          env:
            - name: REDISCLI_AUTH
              {{- include "rulekeeper.fromSecret" (list . $redis "redis-password") | nindent 14 }}
          ports:
            - {name: redis, containerPort: 6379}
          {{- /* While it loads its file, Redis accepts connections but fails PING. */}}
          livenessProbe:
            tcpSocket: {port: redis}
            periodSeconds: 10
            failureThreshold: 6
          readinessProbe:
            exec:
              command: [redis-cli, -e, ping]
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 5
          resources:
            {{- toYaml $redis.resources | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /data}
      {{- if not $redis.persistence.enabled }}
      volumes:
        - {name: data, emptyDir: {}}
      {{- else }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        {{- include "rulekeeper.claim" $redis.persistence | nindent 8 }}
      {{- end }}
{{- end }}
