{{- if .Values.ingress.enabled -}}
{{- range $port := list "http" "grpc" }}
{{- with $route := get $.Values.ingress $port }}
{{- if $route.host }}
{{- /* Other controllers go by the Service's appProtocol, or by annotations of their own. */}}
{{- $nginx := dict "nginx.ingress.kubernetes.io/backend-protocol" (print (upper $port) ($.Values.tls.enabled | ternary "S" "")) }}
{{- if eq $port "grpc" }}
{{- /* nginx takes all that a stream sends for one body. The server limits each message itself. */}}
{{- $_ := set $nginx "nginx.ingress.kubernetes.io/proxy-body-size" "0" }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "rulekeeper.metadata" (list $ "server" (print "-" $port)) | nindent 2 }}
  annotations:
    {{- merge (deepCopy $route.annotations) $nginx | toYaml | nindent 4 }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $route.tlsSecret }}
  tls:
    - {hosts: [{{ quote $route.host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote $route.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "rulekeeper.fullname" $ }}, port: {name: {{ $port }}}}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
