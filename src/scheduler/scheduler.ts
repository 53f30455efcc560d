import { conflict, type Held } from "../base/held.js";
import { Loop } from "../base/loop.js";
import { ManualClock } from "../time/clock.js";
import { formatInstant } from "../time/instant.js";
import { type Activity, type Environment, POLL_MS, TOPIC } from "./environment.js";
import { announceDatesEnd } from "./closed-dates.js";
import { announceHealth, circumstancesOf } from "./health.js";
import type { Health, ScheduleState } from "./model.js";
import { LEASE_MS } from "./run/claim.js";
import { Dispatcher } from "./run/dispatcher.js";
import { Expirer } from "./run/expirer.js";
import { Janitor, type Keeping } from "./run/janitor.js";
import { Leases } from "./run/leases.js";
import { Planner } from "./run/planner.js";
import { TimeTravel } from "./run/time-travel.js";
import { countByHealth } from "./store/health.js";
import { oldestPending } from "./store/queue.js";
import { countSchedules, furthestCursor } from "./store/schedules.js";
import { absentTasks, findSuspects } from "./store/suspects.js";

export interface SchedulerStats {
  schedules: Record<ScheduleState, number>;
  health: Record<Health, number>;
  /** How long the longest-waiting event of a running schedule has been due. */
  oldestPendingMs: number;
}

/** One server's background loops. Any number of servers run the same ones, with no leader. */
export class Scheduler {
  readonly activity: Activity;
  private readonly planner: Planner;
  private readonly dispatcher: Dispatcher;
  private readonly leases: Leases;
  private readonly timeTravel: TimeTravel | null;
  private readonly loops: Record<
    "planning" | "dispatching" | "leasing" | "expiring" | "cleaning" | "watching" | "warning",
    Loop
  >;
  private isRunning = false;

  constructor(
    readonly environment: Environment,
    concurrency: number,
    keeping: Keeping | null,
  ) {
    const { clock, log } = environment;
    this.activity = environment.activity;
    const background = { ...environment, db: environment.db.forBackground() };
    const dispatcher = (this.dispatcher = new Dispatcher(background, concurrency));
    const planner = (this.planner = new Planner(background, dispatcher));
    const leases = (this.leases = new Leases(background, dispatcher));
    const expirer = new Expirer(background);
    const janitor = new Janitor(environment, keeping);
    this.timeTravel =
      clock instanceof ManualClock
        ? new TimeTravel(environment, clock, { planner, dispatcher, expirer, janitor })
        : null;
    this.loops = {
      planning: new Loop("Recording triggers", () => planner.tick(), log),
      dispatching: new Loop("Running events", () => dispatcher.tick(), log),
      leasing: new Loop("Renewing leases", () => leases.tick(), log),
      expiring: new Loop("Cancelling expired events", () => expirer.tick(), log),
      cleaning: new Loop("Removing old history", () => janitor.tick(), log),
      watching: new Loop("Checking health", () => announceHealth(environment), log),
      warning: new Loop("Checking closed dates", () => announceDatesEnd(environment), log),
    };
    dispatcher.wake = () => this.loops.dispatching.wake();
  }

  /** `aloneAt` is a real time at which no other server ran, if one is known. */
  async start(aloneAt: number | null): Promise<void> {
    const { db, isManual } = this.environment;
    const { planning, dispatching, leasing, expiring, cleaning, watching, warning } = this.loops;
    await this.warnOfStalls();
    if (aloneAt !== null) await this.leases.takeOver(aloneAt + LEASE_MS);
    // An outage is settled before any event starts, since it may hold the schedule.
    await (isManual ? this.planner.catchUp() : this.planner.tick().catch(() => {}));
    db.broadcast.subscribe(TOPIC.plan, () => planning.wake());
    db.broadcast.subscribe(TOPIC.dispatch, () => dispatching.wake());
    db.broadcast.subscribe(TOPIC.expire, () => expiring.wake());
    db.broadcast.subscribe(TOPIC.abort, () => leasing.wake());
    // Under a manual clock nothing comes due, or grows old, except in `advanceClock`.
    for (const loop of isManual
      ? [dispatching, leasing, expiring, watching]
      : [planning, dispatching, leasing, expiring, cleaning, watching, warning])
      loop.start();
    this.isRunning = true;
  }

  ready(): boolean {
    return this.isRunning && !this.loops.planning.isFailing && !this.loops.dispatching.isFailing;
  }

  async advanceClock(to: number, outage: boolean): Promise<number | Held> {
    return (
      this.timeTravel?.advance(to, outage) ??
      conflict(
        "to",
        "This server runs on the real clock. Start it with --clock to move time by hand.",
      )
    );
  }

  async stats(): Promise<SchedulerStats> {
    const { db, clock } = this.environment;
    const count = (state: ScheduleState | null): Promise<number> =>
      countSchedules(db.read, { state });
    const [all, PAUSED, HELD, ENDED] = await Promise.all([
      count(null),
      count("PAUSED"),
      count("HELD"),
      count("ENDED"),
    ]);
    const now = clock.now();
    const circumstances = await circumstancesOf(this.environment, db.read);
    const suspects = await findSuspects(db.read, circumstances, "failing");
    return {
      schedules: { ACTIVE: all - PAUSED - HELD - ENDED, PAUSED, HELD, ENDED },
      health: await countByHealth(suspects ? db.read : db.longRead, circumstances, suspects, all),
      oldestPendingMs: now - ((await oldestPending(db.read, now)) ?? now),
    };
  }

  async close(graceMs: number): Promise<void> {
    const wasRunning = this.isRunning;
    this.isRunning = false;
    this.timeTravel?.stop();
    const { planning, dispatching, leasing, expiring, cleaning, watching, warning } = this.loops;
    await Promise.all([
      planning.stop(),
      expiring.stop(),
      cleaning.stop(),
      watching.stop(),
      warning.stop(),
      wasRunning && this.dispatcher.drain(graceMs),
    ]);
    await Promise.all([dispatching.stop(), leasing.stop()]);
  }

  private async warnOfStalls(): Promise<void> {
    const { db, clock, actions, log } = this.environment;
    const tasks = await absentTasks(db.read, actions.provides);
    if (tasks.length > 0) {
      log.warn(
        { tasks },
        "Schedules name tasks that this server lacks. Their events wait for a server that has them",
      );
    }
    const cursor = await furthestCursor(db.read);
    if (cursor !== null && cursor > clock.now() + POLL_MS) {
      log.warn(
        { decidedUntil: formatInstant(cursor) },
        "This database has seen a later time than the clock shows. Schedules do not fire again for times that they have passed, unless rewindSchedules takes them back",
      );
    }
  }
}
