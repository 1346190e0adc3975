{{/*
`helm upgrade --reuse-values` takes its defaults from the installed chart's values.yaml, which may
lack these maps. So templates read them from here, as YAML, with the defaults of values.yaml.
*/}}

{{- define "rulekeeper.database" -}}
{{- $defaults := dict "urlKey" "url" "caKey" "ca.crt" -}}
{{- merge (deepCopy (.Values.externalDatabase | default dict)) $defaults | toYaml -}}
{{- end -}}

{{- define "rulekeeper.backup" -}}
{{- $backup := deepCopy (.Values.backup | default dict) -}}
{{- $defaults := dict
  "schedule" "0 4 * * *"
  "timeZone" "Etc/UTC"
  "keep" 7
  "deadlineSeconds" 3600
  "size" "8Gi"
-}}
{{- /* Merging these would put back a request or a limit that was set to null. */ -}}
{{- if not (hasKey $backup "resources") -}}
{{- $_ := set $backup "resources" (dict "requests" (dict "cpu" "100m" "memory" "256Mi") "limits" (dict "memory" "1Gi")) -}}
{{- end -}}
{{- merge $backup $defaults | toYaml -}}
{{- end -}}
