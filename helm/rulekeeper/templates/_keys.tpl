{{/* The `name` of the Secret that holds the API keys, and the `key` of their entry, as YAML. */}}
{{- define "rulekeeper.keysSource" -}}
{{- (include "rulekeeper.fromSecret" (list . .Values.auth "api-keys") | fromYaml).valueFrom.secretKeyRef | toYaml -}}
{{- end -}}

{{/* auth.apiKeys as a keys file. */}}
{{- define "rulekeeper.keysFile" -}}
{{- range .Values.auth.apiKeys -}}
{{- /* The comma keeps a key that starts with # from being read as a comment. */ -}}
{{ hasPrefix "#" . | ternary "," "" }}{{ . }}
{{ end -}}
{{- end -}}

{{/* Not empty if extraEnv names a keys file. The server reads only one, so the Secret's keys then go in a variable. */}}
{{- define "rulekeeper.hasOwnKeysFile" -}}
{{- range .Values.extraEnv -}}
{{- if eq .name "RULEKEEPER_API_KEYS_FILE" -}}
true
{{- end -}}
{{- end -}}
{{- end -}}
