{{- define "rulekeeper.bindingJobSpec" -}}
template:
  metadata:
    {{- include "rulekeeper.backupPodMetadata" (list . "backup-claim") | nindent 4 }}
  spec:
    {{- include "rulekeeper.backupPod" . | nindent 4 }}
    containers:
      - name: bind
        {{- include "rulekeeper.container" (list . .Values.image .Chart.AppVersion) | nindent 8 }}
        command: [python3, -c]
        args: ["import tempfile; tempfile.TemporaryFile(dir='/backups')"]
        resources:
          requests: {cpu: 10m, memory: 32Mi}
          limits: {memory: 64Mi}
        volumeMounts:
          - {name: backups, mountPath: /backups}
    volumes:
      - {name: backups, persistentVolumeClaim: {claimName: {{ include "rulekeeper.backupClaim" . | quote }}}}
{{- end -}}

{{- $backup := include "rulekeeper.backup" . | fromYaml -}}
{{- if and $backup.enabled (not $backup.existingClaim) -}}
{{- $job := include "rulekeeper.bindingJobSpec" . -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "rulekeeper.keptMetadata" (list . "backup" "-backups") | nindent 2 }}
spec:
  {{- include "rulekeeper.claim" $backup | nindent 2 }}
---
# Many storage classes bind a claim only once a pod uses it, and `helm --wait` waits for that.
# This Job uses it at once. A Job's pod cannot be changed, so its name has a hash of the pod.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "rulekeeper.metadata" (list . "backup-claim" (print "-bind-" (sha256sum $job | trunc 8))) | nindent 2 }}
spec:
  {{- $job | nindent 2 }}
{{- end }}
