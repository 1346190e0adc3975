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

{{/* Takes (list $ component). */}}
{{- define "rulekeeper.selector" -}}
{{- $root := first . -}}
app.kubernetes.io/name: {{ $root.Values.nameOverride | default $root.Chart.Name | quote }}
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Takes (list $ component labels). The chart's labels override those, which override commonLabels. */}}
{{- define "rulekeeper.labels" -}}
{{- $root := first . -}}
{{- $release := dict
  "app.kubernetes.io/version" ($root.Chart.AppVersion | replace "+" "_")
  "app.kubernetes.io/managed-by" $root.Release.Service
  "helm.sh/chart" (printf "%s-%s" $root.Chart.Name $root.Chart.Version | replace "+" "_")
-}}
{{- $selector := include "rulekeeper.selector" (initial .) | fromYaml -}}
{{- merge $selector $release (last . | default dict) ($root.Values.commonLabels | default dict) | toYaml -}}
{{- end -}}

{{/*
An object's metadata. Takes (list $ component suffix), and then optionally a map that may have
`labels`, `annotations`, and a `name` to use in place of the usual one.
*/}}
{{- define "rulekeeper.metadata" -}}
{{- $root := first . -}}
{{- $own := slice . 3 | first | default dict -}}
name: {{ $own.name | default (print (include "rulekeeper.fullname" $root) (index . 2)) | quote }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "rulekeeper.labels" (list $root (index . 1) $own.labels) | nindent 2 }}
{{- with merge (dict) ($own.annotations | default dict) ($root.Values.commonAnnotations | default dict) }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}

{{/* The metadata of a claim that `helm uninstall` keeps. Takes (list $ component suffix). */}}
{{- define "rulekeeper.keptMetadata" -}}
{{- include "rulekeeper.metadata" (append . (dict "annotations" (dict "helm.sh/resource-policy" "keep"))) -}}
{{- end -}}

{{- define "rulekeeper.serviceAccount" -}}
{{- $own := .Values.serviceAccount.create | ternary (include "rulekeeper.fullname" .) "default" -}}
{{- .Values.serviceAccount.name | default $own -}}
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

{{/* An entry in a Service's ports. Takes (list $ name number), where name is grpc or http. */}}
{{- define "rulekeeper.servicePort" -}}
{{- $name := index . 1 -}}
{{- $plain := eq $name "grpc" | ternary "kubernetes.io/h2c" "http" -}}
- name: {{ $name }}
  port: {{ last . }}
  targetPort: {{ $name }}
  appProtocol: {{ (first .).Values.tls.enabled | ternary "https" $plain }}
{{- end -}}
