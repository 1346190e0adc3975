{{/*
The Deployment's `replicas`, or nothing to leave the number to the autoscaler.

Kubernetes resets the field to 1 when an upgrade drops it. So with autoscaling, an upgrade repeats
the live number. It stops once server-side apply records that the field is no longer Helm's, since
dropping it is then harmless, and setting it could conflict with the autoscaler.
*/}}
{{- define "rulekeeper.replicas" -}}
{{- if not .Values.autoscaling.enabled -}}
{{- int .Values.replicaCount -}}
{{- else -}}
{{- with lookup "apps/v1" "Deployment" .Release.Namespace (include "rulekeeper.fullname" .) -}}
{{- $isHandedOver := false -}}
{{- range .metadata.managedFields -}}
{{- $fields := dig "fieldsV1" "f:spec" dict . -}}
{{- if and (eq .operation "Apply") (hasKey $fields "f:selector") -}}
{{- $isHandedOver = not (hasKey $fields "f:replicas") -}}
{{- end -}}
{{- end -}}
{{- if not $isHandedOver -}}
{{- max .spec.replicas $.Values.autoscaling.minReplicas -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}
