import type { TaskRunner } from "../actions/task/task-runner.js";
import type { Notifier } from "../alerts/notifier.js";
import { messageOf } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import type { Database } from "../db/database.js";
import type { Clock } from "../time/clock.js";

/** A task that leaks fast fills a process every few seconds. */
const BETWEEN_ALERTS_MS = 3_600_000;

interface Parts {
  tasks: TaskRunner;
  notifier: Notifier;
  db: Database;
  clock: Clock;
  log: Logger;
}

/** Sends `duly.task.growing`, at most once an hour for each task of this server. */
export function alertOnGrowth({ tasks, notifier, db, clock, log }: Parts): void {
  const alertedAt = new Map<string, number>();
  tasks.activity.on("growing", (growth) => {
    const { task } = growth;
    if (clock.now() - (alertedAt.get(task) ?? -Infinity) < BETWEEN_ALERTS_MS) return;
    alertedAt.set(task, clock.now());
    db.write((tx) => notifier.record(tx, [{ type: "duly.task.growing", data: growth }])).catch(
      (error: unknown) => {
        alertedAt.delete(task);
        log.error({ task, error: messageOf(error) }, "An alert could not be stored");
      },
    );
  });
}
