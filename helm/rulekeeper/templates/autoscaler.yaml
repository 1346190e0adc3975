{{- if .Values.autoscaling.enabled -}}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "rulekeeper.metadata" (list . "server" "") | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "rulekeeper.fullname" . }}}
  minReplicas: {{ .Values.autoscaling.minReplicas }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas }}
  metrics:
    {{- $cpu := dict "name" "cpu" "target" (dict "type" "Utilization" "averageUtilization" .Values.autoscaling.targetCPUUtilizationPercentage) }}
    {{- if or .Values.extraContainers .Values.initContainers }}
    {{- /* A pod's utilization counts its sidecars, and is undefined if one has no CPU request. */}}
    - type: ContainerResource
      containerResource: {{ set $cpu "container" "rulekeeper" | toJson }}
    {{- else }}
    - type: Resource
      resource: {{ toJson $cpu }}
    {{- end }}
    {{- with .Values.autoscaling.extraMetrics }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  behavior:
    {{- /* Each pod that goes sends its streams to the rest, so they go one at a time. */}}
    {{- $gently := dict "scaleDown" (dict "policies" (list (dict "type" "Pods" "value" 1 "periodSeconds" 60))) }}
    {{- merge (deepCopy (.Values.autoscaling.behavior | default dict)) $gently | toYaml | nindent 4 }}
{{- end }}
