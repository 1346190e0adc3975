{{- $needsKeys := not .Values.auth.existingSecret -}}
{{- $needsPassword := and (eq (include "rulekeeper.store" .) "bundled") (not .Values.redis.existingSecret) -}}
{{- if or $needsKeys $needsPassword -}}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "rulekeeper.fullname" .)).data | default dict -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "rulekeeper.metadata" (list . "server" "") | nindent 2 }}
type: Opaque
data:
  {{- if $needsKeys }}
  api-keys: {{ include "rulekeeper.keysFile" . | b64enc | default (get $kept "api-keys") | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
  {{- if $needsPassword }}
  redis-password: {{ .Values.redis.password | b64enc | default (get $kept "redis-password") | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
