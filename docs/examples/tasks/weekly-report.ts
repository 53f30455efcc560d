import type { TaskEvent } from "duly";

// A schedule with a `window` or a `snapshotFilter` hands the task the period to report on.
export default function weeklyReport({ window, snapshot }: TaskEvent) {
  return { from: window?.from ?? null, to: window?.to ?? null, records: snapshot?.count ?? null };
}
