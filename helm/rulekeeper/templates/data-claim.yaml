{{- if and (eq (include "rulekeeper.store" .) "embedded") .Values.persistence.enabled -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "rulekeeper.keptMetadata" (list . "server" "-data") | nindent 2 }}
spec:
  {{- include "rulekeeper.claim" .Values.persistence | nindent 2 }}
{{- end }}
