{{- with .Values.metrics.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "rulekeeper.metadata" (list $ "server" "" .) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "rulekeeper.selector" (list $ "headless") | nindent 6 }}
  endpoints:
    - port: {{ include "rulekeeper.metricsApart" $ | empty | ternary "http" "metrics" }}
      path: /metrics
      interval: {{ .interval }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "rulekeeper.fullname" $ }}}
        {{- with .relabelings }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with include "rulekeeper.fields" (pick . "scrapeTimeout" "metricRelabelings") }}
      {{- trim . | nindent 6 }}
      {{- end }}
{{- end }}
{{- end }}
{{- with .Values.metrics.prometheusRule }}
{{- if .enabled }}
{{- $ours := printf "job=%q, namespace=%q" (include "rulekeeper.fullname" $) $.Release.Namespace }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "rulekeeper.metadata" (list $ "server" "" .) | nindent 2 }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | replace "job=\"rulekeeper\"" $ours | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- end }}
