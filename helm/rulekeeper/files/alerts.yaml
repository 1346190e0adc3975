# Prometheus rules for a scrape job named rulekeeper. The chart narrows them to its own release.
groups:
  - name: rulekeeper
    rules:
      - alert: RulekeeperDown
        expr: absent(up{job="rulekeeper"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica answers.

      - alert: RulekeeperStoreDown
        expr: max by (namespace, job) (rulekeeper_store_up{job="rulekeeper"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No replica can write to the store, so tables are unavailable. The server's log says why.

      - alert: RulekeeperStoreErrors
        expr: sum by (namespace, job) (rate(rulekeeper_store_errors_total{job="rulekeeper"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Store operations keep failing. A replica of the server may be cut off from Redis.

      - alert: RulekeeperStoreUnsafe
        expr: max by (namespace, job) (rulekeeper_store_risks{job="rulekeeper"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Redis is set up so that it can lose games. The server's log says how.

      - alert: RulekeeperStoreFilling
        expr: max by (namespace, job) (rulekeeper_store_fullness_ratio{job="rulekeeper"}) > 0.7
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The store is over 70% full. From 80% it refuses new tables.

      - alert: RulekeeperStoreReplicaLeftOut
        expr: max by (namespace, job) (rulekeeper_store_replicas_left_out{job="rulekeeper"}) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Changes go on without a replica of Redis. Promoting it now would lose them.

      - alert: RulekeeperStoreNotificationsDown
        expr: min by (namespace, job) (rulekeeper_store_notifications_up{job="rulekeeper"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Redis refuses notifications, so watchers hear of moves late. Check its ACL.

      - alert: RulekeeperStoreSlow
        expr: |
          histogram_quantile(0.99, sum by (namespace, job, le) (
            rate(rulekeeper_store_duration_seconds_bucket{job="rulekeeper"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One store operation in a hundred takes more than 250 ms.

      - alert: RulekeeperDatabaseDown
        expr: min by (namespace, job) (rulekeeper_database_up{job="rulekeeper"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A replica cannot use the database, which has finished games, players and translations. Games in progress go on.

      - alert: RulekeeperDatabaseUnsafe
        expr: max by (namespace, job) (rulekeeper_database_risks{job="rulekeeper"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: PostgreSQL is set up so that it can lose data. The server's log says how.

      # A busy server always has a few tables waiting, and a long queue that shrinks needs no help.
      # So this looks for a queue that never gets shorter, or a long one that grows.
      - alert: RulekeeperArchiveStalled
        expr: |
          max by (namespace, job) (
            (rulekeeper_tables_awaiting_archive{job="rulekeeper"} > 0
              and resets(rulekeeper_tables_awaiting_archive{job="rulekeeper"}[5m]) == 0)
            or
            (rulekeeper_tables_awaiting_archive{job="rulekeeper"} > 100
              and deriv(rulekeeper_tables_awaiting_archive{job="rulekeeper"}[5m]) > 0))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Ended tables are not reaching the archive, or not fast enough, so they stay in the live store.

      - alert: RulekeeperInternalErrors
        expr: |
          sum by (namespace, job) (
            increase(rulekeeper_refusals_total{job="rulekeeper", reason="INTERNAL"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A call met a bug. Search the log for "unexpected failure".

      - alert: RulekeeperOverloaded
        expr: |
          sum by (namespace, job, instance) (rate(rulekeeper_refusals_total{
            job="rulekeeper", reason=~"OVERLOADED|TOO_MANY_CONNECTIONS"}[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: A replica keeps refusing calls or connections that it has no room for. Add replicas.

      - alert: RulekeeperBusy
        expr: |
          histogram_quantile(0.9,
            rate(rulekeeper_event_loop_lag_seconds_bucket{job="rulekeeper"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Work waits more than 100 ms for its turn on a replica. Add replicas or CPU.

      - alert: RulekeeperThrottling
        expr: |
          sum by (namespace, job) (rate(rulekeeper_refusals_total{job="rulekeeper",
            reason=~"TOO_MANY_(CALLS|STREAMS|BAD_CREDENTIALS)|TOO_MUCH_(UNREAD|WORK)"}[5m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A caller keeps meeting one of its limits. The log says which caller, and which limit.
