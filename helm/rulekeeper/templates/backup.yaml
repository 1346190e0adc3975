{{- $backup := include "rulekeeper.backup" . | fromYaml -}}
{{- if $backup.enabled -}}
{{- /* The server's extraEnv may hold secrets. Only the folder of its store concerns a backup. */ -}}
{{- $extraEnv := dict -}}
{{- range .Values.extraEnv -}}
{{- if eq .name "RULEKEEPER_DATA_DIR" -}}
{{- $extraEnv = dict .name . -}}
{{- end -}}
{{- end -}}
{{- $ownEnv := $backup.extraEnv | default list -}}
{{- range $ownEnv -}}
{{- $_ := unset $extraEnv .name -}}
{{- end -}}
{{- $extraEnv = concat (values $extraEnv) $ownEnv -}}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "rulekeeper.metadata" (list . "backup" "" (dict "name" (include "rulekeeper.backupCronJob" .))) | nindent 2 }}
spec:
  schedule: {{ quote $backup.schedule }}
  timeZone: {{ quote $backup.timeZone }}
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata:
      labels:
        {{- include "rulekeeper.labels" (list . "backup" dict) | nindent 8 }}
    spec:
      activeDeadlineSeconds: {{ int $backup.deadlineSeconds }}
      backoffLimit: 2
      template:
        metadata:
          {{- include "rulekeeper.backupPodMetadata" (list . "backup") | nindent 10 }}
        spec:
          {{- include "rulekeeper.backupPod" . | nindent 10 }}
          {{- with $backup.initContainers }}
          initContainers:
            {{- include "rulekeeper.extraContainers" (list $ .) | trim | nindent 12 }}
          {{- end }}
          containers:
            - name: backup
              {{- include "rulekeeper.container" (list . .Values.image .Chart.AppVersion) | nindent 14 }}
              command: [python3, -c]
              args:
                - |
                  {{- .Files.Get "files/backup.py" | nindent 18 }}
                - --folder=/backups
                - --prefix={{ include "rulekeeper.fullname" . }}
                - --keep={{ int $backup.keep }}
                - --stale-seconds={{ int $backup.deadlineSeconds }}
              env:
                {{- with include "rulekeeper.storeEnv" (list . $extraEnv) }}
                {{- trim . | nindent 16 }}
                {{- end }}
                {{- with $extraEnv }}
                {{- toYaml . | nindent 16 }}
                {{- end }}
              {{- with $backup.envFrom }}
              envFrom:
                {{- toYaml . | nindent 16 }}
              {{- end }}
              terminationMessagePolicy: FallbackToLogsOnError
              resources:
                {{- toYaml $backup.resources | nindent 16 }}
              volumeMounts:
                - {name: backups, mountPath: /backups}
                - {name: tmp, mountPath: /tmp}
                {{- with include "rulekeeper.storeMounts" (list . true) }}
                {{- trim . | nindent 16 }}
                {{- end }}
                {{- with $backup.extraVolumeMounts }}
                {{- toYaml . | nindent 16 }}
                {{- end }}
          volumes:
            - {name: backups, persistentVolumeClaim: {claimName: {{ include "rulekeeper.backupClaim" . | quote }}}}
            {{- /* It has no size limit, because it may have to hold a copy of the embedded store. */}}
            - {name: tmp, emptyDir: {}}
            {{- with include "rulekeeper.storeVolumes" . }}
            {{- trim . | nindent 12 }}
            {{- end }}
            {{- with $backup.extraVolumes }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
{{- end }}
