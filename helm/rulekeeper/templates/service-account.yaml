{{- if .Values.serviceAccount.create -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "rulekeeper.metadata" (list . "server" "" .Values.serviceAccount) | nindent 2 }}
automountServiceAccountToken: false
{{- end }}
