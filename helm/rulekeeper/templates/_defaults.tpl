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

{{/* Here each route also has the parentRefs that apply to it. */}}
{{- define "rulekeeper.gatewayApi" -}}
{{- $gateway := deepCopy (.Values.gatewayApi | default dict) -}}
{{- $parents := dict "parentRefs" ($gateway.parentRefs | default list) -}}
{{- $_ := set $gateway "http" (merge ($gateway.http | default dict) $parents (dict "kind" "HTTPRoute" "path" "/")) -}}
{{- $_ := set $gateway "grpc" (merge ($gateway.grpc | default dict) $parents (dict "kind" "GRPCRoute")) -}}
{{- if not (hasKey $gateway "timeout") -}}
{{- $_ := set $gateway "timeout" "0s" -}}
{{- end -}}
{{- toYaml $gateway -}}
{{- end -}}
