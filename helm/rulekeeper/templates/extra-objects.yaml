{{- range $index, $entry := .Values.extraObjects }}
{{- $object := $entry }}
{{- if kindIs "string" $entry }}
{{- $text := tpl $entry $ | trim | trimPrefix "---" }}
{{- $object = fromYaml $text }}
{{- if or (contains "\n---" $text) $object.Error }}
{{- fail (printf "extraObjects[%d] must be one YAML object. %s" $index ($object.Error | default "Give each object an entry of its own.")) }}
{{- end }}
{{- end }}
{{- if $object }}
{{- $shared := include "rulekeeper.fields" (dict "labels" $.Values.commonLabels "annotations" $.Values.commonAnnotations) | fromYaml }}
---
{{ mergeOverwrite (dict "metadata" $shared) $object | toYaml }}
{{- end }}
{{- end }}
