{{- /* What a server or a backup may reach. */ -}}
{{- define "rulekeeper.egress" -}}
- ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
{{- if eq (include "rulekeeper.store" .) "bundled" }}
- ports: [{port: 6379}]
  to:
    - podSelector:
        matchLabels:
          {{- include "rulekeeper.selector" (list . "redis") | nindent 10 }}
{{- end }}
{{- with .Values.networkPolicy.egress }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{- if .Values.networkPolicy.enabled -}}
{{- $backup := include "rulekeeper.backup" . | fromYaml -}}
{{- $bundled := eq (include "rulekeeper.store" .) "bundled" -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rulekeeper.metadata" (list . "server" "") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rulekeeper.selector" (list . "server") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 50051}, {port: 8080}]
      {{- with .Values.networkPolicy.from }}
      from:
        - podSelector:
            matchLabels:
              {{- include "rulekeeper.selector" (list $ "test") | nindent 14 }}
        {{- toYaml . | nindent 8 }}
      {{- end }}
    - ports: [{port: 9090}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- with .Values.networkPolicy.ingress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  egress:
    {{- include "rulekeeper.egress" . | nindent 4 }}
{{- if $backup.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rulekeeper.metadata" (list . "backup" "-backup") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rulekeeper.selector" (list . "backup") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    {{- include "rulekeeper.egress" . | nindent 4 }}
{{- end }}
{{- if $bundled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "rulekeeper.metadata" (list . "redis" "-redis") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "rulekeeper.selector" (list . "redis") | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 6379}]
      from:
        - podSelector:
            matchLabels:
              {{- include "rulekeeper.selector" (list . "server") | nindent 14 }}
        {{- if $backup.enabled }}
        - podSelector:
            matchLabels:
              {{- include "rulekeeper.selector" (list . "backup") | nindent 14 }}
        {{- end }}
{{- end }}
{{- end }}
