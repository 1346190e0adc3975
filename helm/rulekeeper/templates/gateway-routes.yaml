{{- $gateway := include "rulekeeper.gatewayApi" . | fromYaml -}}
{{- if $gateway.enabled -}}
{{- range $port := list "http" "grpc" }}
{{- $route := get $gateway $port }}
{{- if $route.hostnames }}
{{- $filters := $route.filters | default list }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: {{ $route.kind }}
metadata:
  {{- include "rulekeeper.metadata" (list $ "server" (print "-" $port) $route) | nindent 2 }}
spec:
  {{- pick $route "parentRefs" "hostnames" | toYaml | nindent 2 }}
  rules:
    - matches:
        {{- if eq $port "http" }}
        {{- $prefix := trimSuffix "/" $route.path }}
        - path: {type: PathPrefix, value: {{ $prefix | default "/" | quote }}}
        {{- if $prefix }}
        {{- $toRoot := dict "path" (dict "type" "ReplacePrefixMatch" "replacePrefixMatch" "/") }}
        {{- $filters = prepend $filters (dict "type" "URLRewrite" "urlRewrite" $toRoot) }}
        {{- end }}
        {{- else }}
        {{- /* gRPC-Web has the same paths, but is served on the HTTP port. Only its content type differs. */}}
        {{- range list "application/grpc" "application/grpc+proto" }}
        - headers: [{type: Exact, name: content-type, value: {{ . }}}]
          {{- if eq $route.kind "HTTPRoute" }}
          path: {type: PathPrefix, value: /}
          {{- end }}
        {{- end }}
        {{- end }}
      {{- with $filters }}
      filters:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if and $gateway.timeout (eq $route.kind "HTTPRoute") }}
      timeouts: {request: {{ quote $gateway.timeout }}}
      {{- end }}
      backendRefs:
        - group: ""
          kind: Service
          name: {{ include "rulekeeper.fullname" $ }}
          port: {{ get $.Values.service (print $port "Port") }}
          weight: 1
{{- end }}
{{- end }}
{{- end }}
