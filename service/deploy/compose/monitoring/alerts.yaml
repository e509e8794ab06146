# Prometheus's alerts for the servers of one log, scraped as the job `tablewright`.
groups:
  - name: tablewright
    rules:
      - alert: TablewrightServerDown
        expr: up{job="tablewright"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer. Read its last lines, and start it again."

      # It also fires when no server is left among the targets.
      - alert: TablewrightAllServersDown
        expr: absent(up{job="tablewright"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No server answers, so nobody can play. Start one, or mend Prometheus's targets.

      - alert: TablewrightLogDown
        expr: tablewright_log_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: >-
            {{ $labels.instance }} cannot use the log. Read the cause in its "log down" line, and
            follow "The log is down" in docs/recovery.md.

      - alert: TablewrightEntriesLost
        expr: sum(increase(tablewright_call_seconds_count{reason="LOG_LOST_ENTRIES"}[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: >-
            A caller holds a signed move that the log lacks. Unless you have just restored a backup,
            stop the servers, run "tablewright audit", and see "Failover" in docs/recovery.md.

      # Tables of bots alone give way to people, and so may rightly wait longer.
      - alert: TablewrightGamesStuck
        expr: >-
          max by (duty) (tablewright_overdue_seconds{duty!="BOTS_ALONE"}) > 60
          or max by (duty) (tablewright_overdue_seconds{duty="BOTS_ALONE"}) > 900
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: >-
            A game is overdue for {{ $labels.duty }}. Find it in the "game stuck" lines, and mend the
            cause or abort it. If there are none, the servers need more cores.

      - alert: TablewrightLedgerLagging
        expr: max(tablewright_ledger_lag_seconds) > 10
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: >-
            The ledger is behind, which holds up records, signed games and the feed. Read the cause in
            the "ledger stuck" line. If there is none, look for a lock in the database.

      # Without these gauges, the two alerts above could not fire.
      - alert: TablewrightGaugesMissing
        expr: >-
          tablewright_log_up == 1 and tablewright_time_given_back_seconds_total
          unless (tablewright_ledger_lag_seconds and ignoring (duty) tablewright_overdue_seconds)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: >-
            {{ $labels.instance }} cannot read the ledger's queue or the games that are due. Look for a
            lock in the database, and run "tablewright audit".

      - alert: TablewrightFaults
        expr: >-
          sum by (reason) (
            increase(tablewright_call_seconds_count{reason=~"INTERNAL_ERROR|PLUGIN_FAULT"}[5m])
          ) > 0
        labels: { severity: warning }
        annotations:
          summary: >-
            Calls have failed with {{ $labels.reason }}. Send the "fault" lines to the author of the
            server or the plug-in.

      - alert: TablewrightBotsFailing
        expr: sum(increase(tablewright_bot_failures_total[5m])) > 0
        labels: { severity: warning }
        annotations:
          summary: >-
            A plug-in's bot has failed, and weaker moves were played in its place. Send the "bot failed"
            lines to its author.

      - alert: TablewrightLogUnavailable
        expr: sum(increase(tablewright_call_seconds_count{reason="LOG_UNAVAILABLE"}[5m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Calls could not use the log. Read the cause in the "log failed" lines.

      - alert: TablewrightOverloaded
        expr: sum by (instance) (increase(tablewright_call_seconds_count{reason="OVERLOADED"}[5m])) > 0
        labels: { severity: warning }
        annotations:
          summary: >-
            {{ $labels.instance }} has turned calls away. Add workers or replicas, or limit the callers
            at the proxy.

      - alert: TablewrightLinesDropped
        expr: increase(tablewright_stderr_lines_dropped_total[5m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has dropped log lines. Mend whatever reads its stderr."
