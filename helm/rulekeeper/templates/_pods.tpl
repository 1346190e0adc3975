{{/* A container's image and restrictions. Takes (list $ image defaultTag). */}}
{{- define "rulekeeper.container" -}}
{{- $image := index . 1 -}}
{{- $version := empty $image.digest | ternary (printf ":%v" ($image.tag | default (last .))) (printf "@%s" $image.digest) -}}
image: {{ print $image.repository $version | quote }}
imagePullPolicy: {{ $image.pullPolicy }}
securityContext:
  {{- toYaml (first .).Values.securityContext | nindent 2 }}
{{- end -}}

{{/* What every pod's spec has. Takes (list $ values), where values says how to run and place it. */}}
{{- define "rulekeeper.pod" -}}
{{- $root := first . -}}
serviceAccountName: {{ include "rulekeeper.serviceAccount" $root | quote }}
automountServiceAccountToken: {{ (last .).automountServiceAccountToken | default false }}
{{- /* Links would set variables such as RULEKEEPER_PORT, and those can be read as settings. */}}
enableServiceLinks: false
securityContext:
  {{- toYaml (last .).podSecurityContext | nindent 2 }}
{{- $own := pick (last .) "nodeSelector" "tolerations" "affinity" "hostAliases" "dnsPolicy" "dnsConfig" "runtimeClassName" "schedulerName" }}
{{- include "rulekeeper.fields" (merge $own (pick $root.Values "imagePullSecrets" "priorityClassName")) }}
{{- end -}}

{{/* The entries of a map that are not empty, each on a new line. */}}
{{- define "rulekeeper.fields" -}}
{{- range $field, $value := . }}
{{- if $value }}
{{ dict $field $value | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{/* The operator's containers, with the chart's securityContext for any that has none. Takes (list $ containers). */}}
{{- define "rulekeeper.extraContainers" -}}
{{- $defaults := pick (first .).Values "securityContext" -}}
{{- range last . }}
- {{ hasKey . "securityContext" | ternary . (merge (deepCopy .) $defaults) | toYaml | nindent 2 | trim }}
{{- end }}
{{- end -}}

{{/* A variable's source: the operator's Secret, or else ours. Takes (list $ values entry). */}}
{{- define "rulekeeper.fromSecret" -}}
{{- $values := index . 1 -}}
valueFrom:
  secretKeyRef:
    name: {{ $values.existingSecret | default (include "rulekeeper.fullname" (first .)) | quote }}
    key: {{ empty $values.existingSecret | ternary (last .) $values.existingSecretKey | quote }}
{{- end -}}

{{/* A volume claim's spec. Takes a map with `size` and `storageClass`. */}}
{{- define "rulekeeper.claim" -}}
accessModes: [ReadWriteOnce]
{{- with .storageClass }}
storageClassName: {{ quote . }}
{{- end }}
resources:
  requests:
    storage: {{ .size | quote }}
{{- end -}}

{{/* The labels and annotations of a pod that mounts the backup volume. Takes (list $ component). */}}
{{- define "rulekeeper.backupPodMetadata" -}}
{{- $backup := include "rulekeeper.backup" (first .) | fromYaml -}}
labels:
  {{- include "rulekeeper.labels" (append . $backup.podLabels) | nindent 2 }}
{{- with $backup.podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}

{{/* How to run and place such a pod: on the nodes that a server may use, without its rules about other pods. */}}
{{- define "rulekeeper.backupPod" -}}
{{- $affinity := pick (.Values.affinity | default dict) "nodeAffinity" -}}
{{- /* The embedded store's volume is ReadWriteOnce, so only the node of a running server can mount it. */ -}}
{{- if and (eq (include "rulekeeper.store" .) "embedded") (gt (int .Values.replicaCount) 0) -}}
{{- $server := dict "matchLabels" (include "rulekeeper.selector" (list . "server") | fromYaml) -}}
{{- $sameNode := dict "labelSelector" $server "topologyKey" "kubernetes.io/hostname" -}}
{{- $_ := set $affinity "podAffinity" (dict "requiredDuringSchedulingIgnoredDuringExecution" (list $sameNode)) -}}
{{- end -}}
{{ include "rulekeeper.pod" (list . (set (omit .Values "affinity" "automountServiceAccountToken") "affinity" $affinity)) }}
restartPolicy: Never
{{- end -}}
