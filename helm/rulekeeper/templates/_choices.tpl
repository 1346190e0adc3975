{{/* Where tables are kept: external, bundled or embedded. */}}
{{- define "rulekeeper.store" -}}
{{- if or .Values.externalRedis.url .Values.externalRedis.existingSecretUrlKey -}}
external
{{- else if .Values.redis.enabled -}}
bundled
{{- else -}}
embedded
{{- end -}}
{{- end -}}

{{/* Not empty if /metrics has a port of its own. */}}
{{- define "rulekeeper.metricsApart" -}}
{{- with .Values -}}
{{- if or .metrics.separatePort .ingress.enabled (.gatewayApi).enabled .tls.enabled .networkPolicy.enabled (ne .service.type "ClusterIP") -}}
true
{{- end -}}
{{- end -}}
{{- end -}}

{{/* Refuses values that the schema allows but that cannot work together. */}}
{{- define "rulekeeper.validate" -}}
{{- $store := include "rulekeeper.store" . -}}
{{- $database := include "rulekeeper.database" . | fromYaml -}}
{{- $backup := include "rulekeeper.backup" . | fromYaml -}}
{{- with .Values -}}
{{- if and $database.existingSecret (eq $store "embedded") -}}
{{- fail "A database works only beside Redis, which keeps the games in progress: set redis.enabled=true or externalRedis.url, or else unset externalDatabase.existingSecret." -}}
{{- end -}}
{{- if and $database.caSecret (not $database.existingSecret) -}}
{{- fail "externalDatabase has a certificate but no URL: set externalDatabase.existingSecret." -}}
{{- end -}}
{{- if and $backup.enabled (eq $store "embedded") (not .persistence.enabled) -}}
{{- fail "A backup can read the embedded store only from its volume: set persistence.enabled=true." -}}
{{- end -}}
{{- if and (eq $store "embedded") (or .autoscaling.enabled (gt (int .replicaCount) 1)) -}}
{{- fail "Several replicas need Redis to share their tables: set redis.enabled=true or externalRedis.url, or else replicaCount=1 with no autoscaling." -}}
{{- end -}}
{{- if and .externalRedis.url .externalRedis.existingSecretUrlKey -}}
{{- fail "Set externalRedis.url or externalRedis.existingSecretUrlKey, not both." -}}
{{- end -}}
{{- if and .externalRedis.existingSecretUrlKey (not .externalRedis.existingSecret) -}}
{{- fail "externalRedis.existingSecretUrlKey needs externalRedis.existingSecret." -}}
{{- end -}}
{{- if and (ne $store "external") (or .externalRedis.existingSecret .externalRedis.tlsSecret) -}}
{{- fail "externalRedis has a Secret but no URL: set externalRedis.url or externalRedis.existingSecretUrlKey." -}}
{{- end -}}
{{- if regexMatch "://[^@]*:[^@]+@|password=" .externalRedis.url -}}
{{- fail "A password in externalRedis.url would show in the Deployment: put it in externalRedis.existingSecret." -}}
{{- end -}}
{{- /* Other objects depend on these, or they come from a Secret and would be listed twice. */ -}}
{{- $owners := dict
  "API_KEYS" "auth.apiKeys or auth.existingSecret"
  "GRPC_PORT" "service.grpcPort"
  "HTTP_PORT" "service.httpPort"
  "METRICS_PORT" "metrics.separatePort"
  "DRAIN_DELAY" "server.drainDelaySeconds"
  "SHUTDOWN_GRACE" "server.shutdownGraceSeconds"
  "REDIS_URL" "externalRedis.url or externalRedis.existingSecretUrlKey"
  "REDIS_PASSWORD" "redis.existingSecret or externalRedis.existingSecret"
  "DATABASE_URL" "externalDatabase.existingSecret"
-}}
{{- range $list, $variables := dict "extraEnv" .extraEnv "backup.extraEnv" $backup.extraEnv -}}
{{- range $variable := $variables -}}
{{- range $setting, $owner := $owners -}}
{{- if eq $variable.name (print "RULEKEEPER_" $setting) -}}
{{- fail (printf "%s cannot set %s: use %s." $list $variable.name $owner) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- if eq (int .service.grpcPort) (int .service.httpPort) -}}
{{- fail "service.grpcPort and service.httpPort must differ." -}}
{{- end -}}
{{- if and .auth.apiKeys .auth.existingSecret -}}
{{- fail "Set auth.apiKeys or auth.existingSecret, not both." -}}
{{- end -}}
{{- if and (include "rulekeeper.hasOwnKeysFile" $) (contains " " (join "," .auth.apiKeys)) -}}
{{- fail "With RULEKEEPER_API_KEYS_FILE in extraEnv, auth.apiKeys cannot have names or scopes: put those keys in your file." -}}
{{- end -}}
{{- if and .redis.password .redis.existingSecret -}}
{{- fail "Set redis.password or redis.existingSecret, not both." -}}
{{- end -}}
{{- if and .packs.files .packs.existingConfigMap -}}
{{- fail "Set packs.files or packs.existingConfigMap, not both." -}}
{{- end -}}
{{- if ne .tls.enabled (not (empty .tls.existingSecret)) -}}
{{- fail "TLS needs both tls.enabled=true and tls.existingSecret." -}}
{{- end -}}
{{- if and .ingress.enabled (not (or .ingress.http.host .ingress.grpc.host)) -}}
{{- fail "An Ingress needs ingress.http.host or ingress.grpc.host." -}}
{{- end -}}
{{- if and .ingress.enabled (eq .ingress.http.host .ingress.grpc.host) -}}
{{- fail "ingress.http.host and ingress.grpc.host must differ." -}}
{{- end -}}
{{- if (.gatewayApi).enabled -}}
{{- include "rulekeeper.validateRoutes" (include "rulekeeper.gatewayApi" $ | fromYaml) -}}
{{- end -}}
{{- if and (eq .service.type "ClusterIP") (or .service.grpcNodePort .service.httpNodePort .service.externalTrafficPolicy) -}}
{{- fail "A node port or an externalTrafficPolicy needs service.type NodePort or LoadBalancer." -}}
{{- end -}}
{{- if and .autoscaling.enabled (gt (int .autoscaling.minReplicas) (int .autoscaling.maxReplicas)) -}}
{{- fail "autoscaling.minReplicas is more than autoscaling.maxReplicas." -}}
{{- end -}}
{{- if and .networkPolicy.enabled (eq $store "external") (not .networkPolicy.egress) -}}
{{- fail "The network policy would cut the server off from the external Redis: add a rule to networkPolicy.egress." -}}
{{- end -}}
{{- if and .networkPolicy.enabled $database.existingSecret (not .networkPolicy.egress) -}}
{{- fail "The network policy would cut the server off from the database: add a rule to networkPolicy.egress." -}}
{{- end -}}
{{- end -}}
{{- end -}}

{{/* Takes the map that rulekeeper.gatewayApi gives. */}}
{{- define "rulekeeper.validateRoutes" -}}
{{- if not (or .http.hostnames .grpc.hostnames) -}}
{{- fail "A route needs gatewayApi.http.hostnames or gatewayApi.grpc.hostnames." -}}
{{- end -}}
{{- range list .http .grpc -}}
{{- if and .hostnames (not .parentRefs) -}}
{{- fail "A route needs a Gateway: set gatewayApi.parentRefs." -}}
{{- end -}}
{{- end -}}
{{- if and (eq .grpc.kind "GRPCRoute") (deepEqual .http.parentRefs .grpc.parentRefs) -}}
{{- range $http := .http.hostnames -}}
{{- range $grpc := $.grpc.hostnames -}}
{{- range list (list $http $grpc) (list $grpc $http) -}}
{{- if or (eq $http $grpc) (and (hasPrefix "*" (first .)) (hasSuffix (trimPrefix "*" (first .)) (last .))) -}}
{{- fail (printf "A listener accepts only one of an HTTPRoute for %s and a GRPCRoute for %s: use separate hostnames, or set gatewayApi.grpc.kind=HTTPRoute." $http $grpc) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end -}}

{{/* The OTLP endpoint in extraEnv, if the network policy has no egress rule for its port. */}}
{{- define "rulekeeper.blockedCollector" -}}
{{- $endpoints := dict -}}
{{- range .Values.extraEnv -}}
{{- $_ := set $endpoints .name .value -}}
{{- end -}}
{{- $endpoint := $endpoints.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT | default $endpoints.OTEL_EXPORTER_OTLP_ENDPOINT | default "" -}}
{{- $address := regexReplaceAll "^([a-z]+://)?([^/]*@)?([^/]*).*" $endpoint "${3}" -}}
{{- if and .Values.networkPolicy.enabled $address (not (regexMatch "^(localhost|127\\.[0-9.]+|\\[::1\\])(:|$)" $address)) -}}
{{- $port := regexFind ":[0-9]+$" $address | trimPrefix ":" | default (hasPrefix "https:" $endpoint | ternary 443 80) | int -}}
{{- $isAllowed := false -}}
{{- range .Values.networkPolicy.egress -}}
{{- range .ports | default (list dict) -}}
{{- /* A port that is absent, or is given by name, may be the one. */ -}}
{{- if or (not (int .port)) (and (ge $port (int .port)) (le $port (int (.endPort | default .port)))) -}}
{{- $isAllowed = true -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- if not $isAllowed -}}
{{- $address -}}
{{- end -}}
{{- end -}}
{{- end -}}
