{{- /* Tools that apply the output of `helm template` would run this pod. It has no cluster, so `lookup` returns nothing, not even an empty list. */ -}}
{{- $when := .Values.testPod | default "auto" -}}
{{- if or (eq $when "always") (and (eq $when "auto") (lookup "apps/v1" "Deployment" .Release.Namespace "")) -}}
{{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation" -}}
apiVersion: v1
kind: Pod
metadata:
  {{- include "rulekeeper.metadata" (list . "test" "-test" (dict "annotations" $hook)) | nindent 2 }}
spec:
  {{- include "rulekeeper.pod" (list . (omit .Values "affinity" "automountServiceAccountToken")) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: play
      {{- include "rulekeeper.container" (list . .Values.image .Chart.AppVersion) | nindent 6 }}
      command: [python3, -c]
      args:
        - |
          {{- .Files.Get "files/play.py" | nindent 10 }}
      env:
        - {name: SERVICE, value: {{ include "rulekeeper.fullname" . }}}
        - {name: GRPC_PORT, value: {{ quote .Values.service.grpcPort }}}
        - {name: HTTP_PORT, value: {{ quote .Values.service.httpPort }}}
        - name: API_KEYS
          {{- include "rulekeeper.fromSecret" (list . .Values.auth "api-keys") | nindent 10 }}
        {{- if .Values.tls.enabled }}
        - {name: TLS_SERVER_NAME, value: {{ include "rulekeeper.tlsServerName" . | quote }}}
        {{- end }}
      resources:
        requests: {cpu: 50m, memory: 64Mi}
        limits: {memory: 256Mi}
  {{- if .Values.tls.enabled }}
      volumeMounts:
        - {name: authority, mountPath: /etc/rulekeeper/tls, readOnly: true}
  volumes:
    - name: authority
      secret:
        secretName: {{ quote .Values.tls.existingSecret }}
        items: [{key: ca.crt, path: ca.crt}]
        optional: true
  {{- end }}
{{- end }}
