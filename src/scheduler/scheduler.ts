// Starts and stops one server's background loops. Any number of servers run the same ones, with no leader.
import { conflict, type Held } from "../base/held.js";
import { Loop } from "../base/loop.js";
import { ManualClock } from "../time/clock.js";
import { formatInstant } from "../time/instant.js";
import { type Activity, type Environment, POLL_MS, TOPIC } from "./environment.js";
import { holdAfterRestore } from "./change/restored.js";
import type { ScheduleState } from "./model.js";
import { announceDatesEnd } from "./run/closed-dates.js";
import { Dispatcher } from "./run/dispatcher.js";
import { drain, type Shutdown } from "./run/drain.js";
import { expireAll } from "./run/expire.js";
import { Janitor, type Keeping } from "./run/janitor.js";
import { LEASE_MS } from "./run/lease-times.js";
import { Leases } from "./run/leases.js";
import { type Chore, Maintenance } from "./run/maintenance.js";
import { offerOverlooked } from "./run/overlooked.js";
import { timeOutAll } from "./run/open.js";
import { Planner } from "./run/planner.js";
import { TimeTravel } from "./run/time-travel.js";
import { oldestPending } from "./store/queue.js";
import { absentTasks, countSchedules, furthestCursor } from "./store/schedules.js";

export type { Shutdown };

export interface SchedulerStats {
  schedules: Record<ScheduleState, number>;
  /** How long the longest-waiting event of a running schedule has been due. */
  oldestPendingMs: number;
}

export class Scheduler {
  readonly activity: Activity;
  private readonly planner: Planner;
  private readonly dispatcher: Dispatcher;
  private readonly leases: Leases;
  private readonly timeTravel: TimeTravel | null;
  private readonly loops: Record<
    "planning" | "dispatching" | "leasing" | "givingUp" | "maintaining",
    Loop
  >;
  /** The chores that a broadcast calls for, by its topic. */
  private readonly hurries: Record<string, () => void>;
  private isRunning = false;
  private isIdle = false;

  constructor(
    readonly environment: Environment,
    concurrency: number,
    keeping: Keeping | null,
    /** The chores of `src/problems/`. A manual clock runs `review` at each of its stops. */
    { sweep, review }: Record<"sweep" | "review", Chore>,
  ) {
    const { clock, log } = environment;
    this.activity = environment.activity;
    const background = { ...environment, db: environment.db.forBackground() };
    const dispatcher = (this.dispatcher = new Dispatcher(background, concurrency));
    const planner = (this.planner = new Planner(background));
    const leases = (this.leases = new Leases(background, dispatcher));
    const janitor = new Janitor(environment, keeping);
    const expire: Chore = () => expireAll(background);
    const timeOut: Chore = () => timeOutAll(background);
    // An advance expires and times out at each of its stops, and does these once at its end.
    const chores: Chore[] = [
      () => janitor.cleanUp(),
      sweep,
      review,
      () => announceDatesEnd(environment),
      ...(environment.db.dialect === "postgres" ? [() => offerOverlooked(background)] : []),
    ];
    const maintenance = new Maintenance([expire, timeOut, ...chores]);
    this.timeTravel =
      clock instanceof ManualClock
        ? new TimeTravel(environment, clock, { planner, dispatcher, review, chores })
        : null;
    const maintain = (): Promise<number> =>
      this.timeTravel?.betweenAdvances(() => maintenance.tick()) ?? maintenance.tick();
    this.loops = {
      planning: new Loop("Recording triggers", () => planner.tick(), log),
      dispatching: new Loop("Running events", () => dispatcher.tick(), log),
      leasing: new Loop("Renewing leases", () => leases.tick(), log, { longestBackOffMs: 250 }),
      givingUp: new Loop("Watching leases", () => leases.stopUnrenewed(), log),
      maintaining: new Loop("Maintenance", maintain, log),
    };
    dispatcher.wake = () => this.loops.dispatching.wake();
    const hurry = (chore: Chore) => (): void => {
      maintenance.hurry(chore);
      this.loops.maintaining.wake();
    };
    this.hurries = { [TOPIC.expire]: hurry(expire), [TOPIC.timeOut]: hurry(timeOut) };
  }

  /** `aloneAt` is a real time at which no other server ran, if one is known. */
  async start(aloneAt: number | null): Promise<void> {
    const { db, isManual } = this.environment;
    const { planning, dispatching, leasing } = this.loops;
    await this.warnOfStalls();
    if (aloneAt !== null) await this.leases.takeOver(aloneAt + LEASE_MS);
    await holdAfterRestore(this.environment);
    // An outage is settled before any event starts, since it may hold the schedule.
    await (isManual ? this.planner.catchUp() : this.planner.tick().catch(() => {}));
    db.broadcast.subscribe(TOPIC.plan, () => planning.wake());
    db.broadcast.subscribe(TOPIC.dispatch, () => dispatching.wake());
    for (const [topic, hurry] of Object.entries(this.hurries)) db.broadcast.subscribe(topic, hurry);
    db.broadcast.subscribe(TOPIC.abort, () => leasing.wake());
    // Under a manual clock no trigger comes due except in `advanceClock`, which calls the planner itself.
    for (const loop of Object.values(this.loops)) if (!isManual || loop !== planning) loop.start();
    this.isRunning = true;
  }

  /** In place of `start`, for a process that plans and runs nothing. Its saves settle triggers too. */
  async startIdle(): Promise<void> {
    await holdAfterRestore(this.environment);
    this.isIdle = true;
  }

  ready(): boolean {
    if (this.isIdle) return true;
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
    return {
      schedules: { ACTIVE: all - PAUSED - HELD - ENDED, PAUSED, HELD, ENDED },
      oldestPendingMs: now - ((await oldestPending(db.read, now)) ?? now),
    };
  }

  /** Triggers are recorded for as long as attempts are waited for, so that a long wait misses none. */
  async close(shutdown: Shutdown): Promise<void> {
    const wasRunning = this.isRunning;
    this.isRunning = this.isIdle = false;
    this.timeTravel?.stop();
    if (wasRunning) await drain(this.dispatcher, shutdown, this.environment.log);
    await Promise.all(Object.values(this.loops).map((loop) => loop.stop()));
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
