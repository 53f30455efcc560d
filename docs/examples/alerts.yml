# Prometheus alert rules for servers scraped under the job name "duly".
groups:
  - name: duly
    rules:
      - alert: DulyDown
        expr: up{job="duly"} == 0 or absent(up{job="duly"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A Duly server is not answering. With no other, triggers are being missed.

      - alert: DulyNotReady
        expr: duly_ready == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Duly cannot write to its database. Check for a full disk, a lock or a lost connection.

      - alert: DulyProblem
        expr: max by (code) (duly_problems) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Something needs a person. Run duly status for the cause and the next step.

      - alert: DulyAlertsUndelivered
        expr: sum(increase(duly_alerts_undelivered_total{outcome="RETRYING"}[1h])) > 5 or sum(increase(duly_alerts_undelivered_total{outcome="GIVEN_UP"}[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: Alerts are not reaching the --notify URL. The server's log says why.

      - alert: DulyTaskGrowing
        expr: sum by (task) (increase(duly_task_growing_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: A task keeps filling its process. The server's log has the command that finds the holder.

      - alert: DulyStartingLate
        expr: histogram_quantile(0.95, sum by (le) (rate(duly_start_delay_seconds_bucket[15m]))) > 60
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Events start more than a minute late. Raise --concurrency or add a server.
