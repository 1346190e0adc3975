{{- $service := .Values.service -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "rulekeeper.metadata" (list . "server" "" $service) | nindent 2 }}
spec:
  type: {{ $service.type }}
  {{- with include "rulekeeper.fields" (pick $service "loadBalancerClass" "loadBalancerSourceRanges" "externalTrafficPolicy" "trafficDistribution" "ipFamilyPolicy" "ipFamilies") }}
  {{- trim . | nindent 2 }}
  {{- end }}
  selector:
    {{- include "rulekeeper.selector" (list . "server") | nindent 4 }}
  ports:
    {{- range $port := list "grpc" "http" }}
    {{- include "rulekeeper.servicePort" (list $ $port (get $service (print $port "Port"))) | nindent 4 }}
      {{- with get $service (print $port "NodePort") }}
      nodePort: {{ . }}
      {{- end }}
    {{- end }}
---
# Resolves to every ready pod, for clients that balance their own calls, and for Prometheus.
apiVersion: v1
kind: Service
metadata:
  {{- include "rulekeeper.metadata" (list . "headless" "-headless") | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "rulekeeper.selector" (list . "server") | nindent 4 }}
  ports:
    {{- include "rulekeeper.servicePort" (list . "grpc" 50051) | nindent 4 }}
    {{- include "rulekeeper.servicePort" (list . "http" 8080) | nindent 4 }}
    {{- if include "rulekeeper.metricsApart" . }}
    - {name: metrics, port: 9090, targetPort: metrics, appProtocol: http}
    {{- end }}
