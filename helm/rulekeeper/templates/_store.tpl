{{/* The variables that lead to the stored data. Takes (list $ extraEnv), and leaves out those that extraEnv sets. */}}
{{- define "rulekeeper.storeEnv" -}}
{{- $root := first . -}}
{{- $store := include "rulekeeper.store" $root -}}
{{- $database := include "rulekeeper.database" $root | fromYaml -}}
{{- $plain := dict -}}
{{- if eq $store "embedded" -}}
{{- $_ := set $plain "RULEKEEPER_DATA_DIR" "/data" -}}
{{- else if eq $store "bundled" -}}
{{- $_ := set $plain "RULEKEEPER_REDIS_URL" (printf "redis://%s-redis:6379" (include "rulekeeper.fullname" $root)) -}}
{{- else if $root.Values.externalRedis.url -}}
{{- $_ := set $plain "RULEKEEPER_REDIS_URL" $root.Values.externalRedis.url -}}
{{- end -}}
{{- if $database.caSecret -}}
{{- $_ := set $plain "PGSSLMODE" "verify-full" -}}
{{- $_ := set $plain "PGSSLROOTCERT" "/etc/rulekeeper/database-tls/ca.crt" -}}
{{- end -}}
{{- range last . -}}
{{- $_ := unset $plain .name -}}
{{- end -}}
{{- range $name, $value := $plain }}
- name: {{ $name }}
  value: {{ quote $value }}
{{- end }}
{{- if eq $store "bundled" }}
- name: RULEKEEPER_REDIS_PASSWORD
  {{- include "rulekeeper.fromSecret" (list $root $root.Values.redis "redis-password") | nindent 2 }}
{{- end }}
{{- with $root.Values.externalRedis }}
{{- if .existingSecretUrlKey }}
- name: RULEKEEPER_REDIS_URL
  valueFrom:
    secretKeyRef: {name: {{ quote .existingSecret }}, key: {{ quote .existingSecretUrlKey }}}
{{- end }}
{{- if .existingSecret }}
- name: RULEKEEPER_REDIS_PASSWORD
  valueFrom:
    secretKeyRef:
      name: {{ quote .existingSecret }}
      key: {{ quote .existingSecretKey }}
      optional: {{ not (empty .existingSecretUrlKey) }}
{{- end }}
{{- end }}
{{- with $database.existingSecret }}
- name: RULEKEEPER_DATABASE_URL
  valueFrom:
    secretKeyRef: {name: {{ quote . }}, key: {{ quote $database.urlKey }}}
{{- end }}
{{- end -}}

{{/* The mounts of the volumes below. Takes (list $ dataIsReadOnly). */}}
{{- define "rulekeeper.storeMounts" -}}
{{- $root := first . -}}
{{- if eq (include "rulekeeper.store" $root) "embedded" }}
- {name: data, mountPath: /data{{ if last . }}, readOnly: true{{ end }}}
{{- end }}
{{- if $root.Values.externalRedis.tlsSecret }}
- {name: redis-tls, mountPath: /etc/rulekeeper/redis-tls, readOnly: true}
{{- end }}
{{- if (include "rulekeeper.database" $root | fromYaml).caSecret }}
- {name: database-tls, mountPath: /etc/rulekeeper/database-tls, readOnly: true}
{{- end }}
{{- end -}}

{{- define "rulekeeper.storeVolumes" -}}
{{- $embedded := eq (include "rulekeeper.store" .) "embedded" -}}
{{- $database := include "rulekeeper.database" . | fromYaml -}}
{{- if and $embedded .Values.persistence.enabled }}
- {name: data, persistentVolumeClaim: {claimName: {{ include "rulekeeper.fullname" . }}-data}}
{{- else if $embedded }}
- {name: data, emptyDir: {}}
{{- end }}
{{- with .Values.externalRedis.tlsSecret }}
- {name: redis-tls, secret: {secretName: {{ quote . }}}}
{{- end }}
{{- with $database.caSecret }}
{{- /* Only the certificate, since such a Secret may hold the authority's private key too. */}}
- name: database-tls
  secret:
    secretName: {{ quote . }}
    items: [{key: {{ quote $database.caKey }}, path: ca.crt}]
{{- end }}
{{- end -}}
