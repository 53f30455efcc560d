collections:
  - name: sales

filters:
  - name: last-week
    collection: sales
    window: { last: 1, unit: WEEK, includeCurrent: false, timeZone: Europe/Berlin }
    where: [{ field: status, op: EQ, value: paid }]
    decimalMark: COMMA
    summary:
      measures: [{ op: COUNT }, { op: SUM, field: amount }]
      groupBy: [shop]

schedules:
  - name: Weekly sales
    cadence: { cron: "0 8 * * MON", timeZone: Europe/Berlin }
    catchUp: REPLAY
    snapshotFilter: last-week
    anchor: SCHEDULED
    waitForData: 6h
    keepSnapshots: 52
    action: { webhook: { url: "${CHAT_URL}", secretUrl: true } }
