# Turns a Job made from the backup CronJob into one that restores the file $file from its volume.
# Stop the servers first. docs/kubernetes.md has the commands.

# With no owner, it does not count as a backup in the CronJob's history.
del(.metadata.ownerReferences, .spec.activeDeadlineSeconds)
| .spec.backoffLimit = 0
# There is no server to run beside.
| del(.spec.template.spec.affinity.podAffinity)
| .spec.template.spec.containers[0] |= (
    .command = ["rulekeeper"]
    | .args = ["restore", "/backups/" + $file, "--replace"]
    | del(.volumeMounts[] | select(.name == "data") | .readOnly)
  )
