import { EventEmitter } from "node:events";
import { TRUSTED } from "../access/caller.js";
import { Changes } from "../access/changes.js";
import { Tokens } from "../access/tokens.js";
import { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import { Filters } from "../filters/api.js";
import { filterDependents } from "../filters/dependents.js";
import { Reports } from "../filters/reports.js";
import { readMailServer } from "../mail/server.js";
import { Jobs } from "../jobs/api.js";
import { OpenAttempts } from "../open-attempts/api.js";
import { Records } from "../records/api.js";
import { isHeld } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import { TABLE_SETS } from "./migrations.js";
import type { Settings } from "./options.js";
import { Problems } from "../problems/api.js";
import { Retention } from "../retention/api.js";
import { SchedulerApi } from "../scheduler/api.js";
import type { Environment } from "../scheduler/environment.js";
import { Scheduler } from "../scheduler/scheduler.js";
import { isSteady, readClockMark } from "../scheduler/store/clock-marks.js";
import { wakeReports } from "../scheduler/store/data-waits.js";
import { findAnchored, isFilterScheduled } from "../scheduler/store/inputs.js";
import { hasToken } from "../server/tokens.js";
import { processesThatFit } from "../actions/task/pool.js";
import { openTasks, type TaskRunner } from "../actions/task/task-runner.js";
import { type Clock, ManualClock } from "../time/clock.js";
import { createNotifier, type Notifier } from "../alerts/notifier.js";
import { createSender } from "../actions/webhook/sender.js";
import { openActions } from "../actions/combine.js";
import { CommandFolder } from "../actions/command/folder.js";
import { AttemptLogs } from "../actions/logs/attempt-logs.js";
import { withTracing } from "../actions/tracing.js";
import { alertOnGrowth } from "./growth-alerts.js";

/** Every feature of one server, wired together. */
export interface Services {
  db: Database;
  clock: Clock;
  log: Logger;
  /** The background loops. */
  scheduler: Scheduler;
  /** Every operation on schedules and their events. */
  schedules: SchedulerApi;
  jobs: Jobs;
  problems: Problems;
  commands: CommandFolder;
  tasks: TaskRunner;
  logs: AttemptLogs;
  openAttempts: OpenAttempts;
  alerts: Notifier;
  records: Records;
  filters: Filters;
  retention: Retention;
  tokens: Tokens;
  changes: Changes;
  /** Until this is called, nothing runs. */
  start(): Promise<void>;
  /** Call it after `scheduler.close`. */
  close(): Promise<void>;
}

export async function openServices(settings: Settings): Promise<Services> {
  const opened: { close(): Promise<void> | void }[] = [];
  const own = <Part extends (typeof opened)[number]>(part: Part): Part => {
    opened.push(part);
    return part;
  };
  const close = async (): Promise<void> => {
    for (const part of opened.splice(0).reverse()) await part.close();
  };
  try {
    const { log, concurrency, keepMs } = settings;
    const isManual = settings.clock !== null;
    // Idle schedules may borrow slots from slow attempts, up to as many again.
    const tasks = own(
      await openTasks(settings.tasks, {
        log,
        maxProcesses: 2 * concurrency,
        maxKept: processesThatFit(),
        maxMemoryBytes: settings.taskMemoryBytes,
      }),
    );
    const commands = own(await CommandFolder.open(settings.commands, log));
    const db = own(await Database.open(settings.db, TABLE_SETS, log));
    const clock = settings.clock === null ? db.realClock : new ManualClock(settings.clock);
    const sender = own(
      createSender({
        allowPrivate: settings.loopbackOnly,
        allowedHosts: settings.allowHosts ?? [],
      }),
    );
    const logs = own(new AttemptLogs(db, log));
    const notifier = own(
      createNotifier({
        db,
        sender,
        url: settings.notify,
        format: settings.notifyFormat,
        secret: settings.notifySecret,
        authorization: settings.notifyAuthorization,
        logLines: settings.notifyLogLines,
        readLogs: (attempts) => logs.read(TRUSTED, attempts),
        log,
      }),
    );
    alertOnGrowth({ tasks, notifier, db, clock, log });
    const trustsClock = async (session: Session): Promise<boolean> =>
      isManual || isSteady(await readClockMark(session), clock.now());
    const records = own(
      new Records({
        db,
        clock,
        log,
        dependents: filterDependents({ wakeReports, findAnchored }),
        trustsClock,
      }),
    );
    const filters = new Filters({ db, clock, records, isFilterScheduled });
    const retention = own(new Retention({ db, clock, log, tasks }));
    const reports = new Reports(db, records, filters);
    const mailServer = settings.smtp ? readMailServer(settings.smtp, "DULY_SMTP") : null;
    const actions = withTracing(
      openActions({ tasks, commands, logs, sender, retention, reports, mailServer }),
    );
    own({ close: () => actions.stop() });
    const aloneAt = await db.servers.join({
      exclusive: isManual,
      runs: settings.run,
      tasks: tasks.names,
      provides: actions.provides,
      declares: settings.declaration?.digest,
      log,
    });
    commands.follow(() => db.servers.provide(actions.provides));
    const environment: Environment = {
      db,
      clock,
      isManual,
      log,
      actions,
      snapshots: reports,
      alerts: notifier,
      activity: new EventEmitter(),
    };
    const changes = new Changes(db);
    const pruneOthers = async (before: number): Promise<number> =>
      (await retention.prune(before)) + (await changes.prune(before));
    const keeping = keepMs === null ? null : { keepMs, pruneOthers };
    const problems = own(new Problems(environment, notifier));
    const scheduler = new Scheduler(environment, concurrency, keeping, problems.chores);
    const schedules = new SchedulerApi(environment, async (to, outage) => {
      const now = await scheduler.advanceClock(to, outage);
      // So that a user's test need not wait for the alerts that this raised.
      if (!isHeld(now)) await notifier.tick();
      return now;
    });
    return {
      db,
      clock,
      log,
      scheduler,
      schedules,
      jobs: new Jobs(environment),
      problems,
      commands,
      tasks,
      logs,
      openAttempts: new OpenAttempts(environment),
      alerts: notifier,
      records,
      filters,
      retention,
      tokens: new Tokens({ db, clock, isOpen: !hasToken(settings) }),
      changes,
      close,
      async start() {
        await (settings.run ? scheduler.start(aloneAt) : scheduler.startIdle());
        notifier.start();
        problems.start();
        records.start();
      },
    };
  } catch (error) {
    await close();
    throw error;
  }
}
