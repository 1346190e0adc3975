{{- if .Values.ingress.enabled -}}
{{- $tls := .Values.tls.enabled -}}
{{- $controller := .Values.ingress.controller | default (contains "traefik" .Values.ingress.className | ternary "traefik" "nginx") -}}
{{- range $port := list "http" "grpc" }}
{{- $route := get $.Values.ingress $port }}
{{- if $route.host }}
{{- $onIngress := deepCopy ($route.annotations | default dict) }}
{{- $onService := deepCopy ($route.serviceAnnotations | default dict) }}

{{- if eq $controller "nginx" }}
{{- $_ := merge $onIngress (dict "nginx.ingress.kubernetes.io/backend-protocol" (print (upper $port) ($tls | ternary "S" ""))) }}
{{- if eq $port "grpc" }}
{{- /* nginx takes all that a stream sends for one body. The server limits each message itself. */}}
{{- $_ := merge $onIngress (dict "nginx.ingress.kubernetes.io/proxy-body-size" "0") }}
{{- end }}
{{- else if and (eq $controller "traefik") (or $tls (eq $port "grpc")) }}
{{- /* Traefik ignores appProtocol here, and reads one scheme for all of a Service's ports. */}}
{{- $_ := merge $onService (dict "traefik.ingress.kubernetes.io/service.serversscheme" ($tls | ternary "https" "h2c")) }}
{{- range $name, $value := $.Values.service.annotations }}
{{- if hasPrefix "traefik.ingress.kubernetes.io/" $name }}
{{- $_ := merge $onService (dict $name $value) }}
{{- end }}
{{- end }}
{{- end }}

{{- $suffix := print "-" $port }}
{{- if $onService }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "rulekeeper.metadata" (list $ "ingress" $suffix (dict "annotations" $onService)) | nindent 2 }}
spec:
  selector:
    {{- include "rulekeeper.selector" (list $ "server") | nindent 4 }}
  ports:
    {{- include "rulekeeper.servicePort" (list $ $port (get $.Values.service (print $port "Port"))) | nindent 4 }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "rulekeeper.metadata" (list $ "server" $suffix (dict "labels" $route.labels "annotations" $onIngress)) | nindent 2 }}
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
          - path: {{ $route.path | default "/" | quote }}
            pathType: {{ $route.pathType | default "Prefix" }}
            backend:
              service:
                name: {{ include "rulekeeper.fullname" $ }}{{ if $onService }}{{ $suffix }}{{ end }}
                port: {name: {{ $port }}}
{{- end }}
{{- end }}
{{- end }}
