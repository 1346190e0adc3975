{{/* Short enough for every suffix, and for the hash that a StatefulSet adds to a label. */}}
{{- define "rulekeeper.fullname" -}}
{{- $name := .Values.nameOverride | default .Chart.Name -}}
{{- $full := contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name) -}}
{{- $full = .Values.fullnameOverride | default $full | replace "." "-" -}}
{{- if regexMatch "^[0-9]" $full -}}
{{- $full = printf "rk-%s" $full -}}
{{- end -}}
{{- if gt (len $full) 46 -}}
{{- $full = printf "%s-%s" (trunc 39 $full | trimSuffix "-") (sha256sum $full | trunc 6) -}}
{{- end -}}
{{- $full -}}
{{- end -}}

{{/* This and the next take (list $ component). */}}
{{- define "rulekeeper.selector" -}}
{{- $root := first . -}}
app.kubernetes.io/name: {{ $root.Values.nameOverride | default $root.Chart.Name | quote }}
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "rulekeeper.labels" -}}
{{- $root := first . -}}
{{ include "rulekeeper.selector" . }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* An object's name, namespace and labels. Takes (list $ component suffix). */}}
{{- define "rulekeeper.metadata" -}}
{{- $root := first . -}}
name: {{ include "rulekeeper.fullname" $root }}{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "rulekeeper.labels" (initial .) | nindent 2 }}
{{- end -}}

{{- define "rulekeeper.serviceAccount" -}}
{{- $own := .Values.serviceAccount.create | ternary (include "rulekeeper.fullname" .) "default" -}}
{{- .Values.serviceAccount.name | default $own | quote -}}
{{- end -}}

{{- define "rulekeeper.tlsServerName" -}}
{{- .Values.tls.serverName | default (printf "%s.%s.svc" (include "rulekeeper.fullname" .) .Release.Namespace) -}}
{{- end -}}

{{/* Kubernetes allows a CronJob's name 52 characters. */}}
{{- define "rulekeeper.backupCronJob" -}}
{{- print (include "rulekeeper.fullname" .) "-backup" | trunc 52 -}}
{{- end -}}

{{- define "rulekeeper.backupClaim" -}}
{{- (include "rulekeeper.backup" . | fromYaml).existingClaim | default (print (include "rulekeeper.fullname" .) "-backups") -}}
{{- end -}}
