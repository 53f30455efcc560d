// The transaction in which every change to schedules and events is made.
import { type Edit, recordChanges } from "../../access/changes.js";
import type { WriteOptions } from "../../db/engine.js";
import type { Session } from "../../db/session.js";
import { type Held, isHeld } from "../../base/held.js";
import { nominalTimes } from "../../time/cadences/cadence.js";
import { triggersOf, triggersWithMarked, withoutCount } from "../decide/cadence.js";
import { timesOf } from "../decide/catch-up.js";
import { milliseconds } from "../decide/durations.js";
import { jitterDelay } from "../decide/jitter.js";
import { offerOf } from "../decide/lines.js";
import { expiresAt } from "../decide/retry.js";
import { firstPart, type Settlement, skippedCount } from "../decide/settle.js";
import { targetOf } from "../decide/slots.js";
import { type Alert, type Asked, type Environment, TOPIC } from "../environment.js";
import { eventId } from "../event.js";
import { eventStateAfter, transitionSchedule } from "../lifecycle.js";
import { type EventOrigin, isStopped, type Schedule } from "../model.js";
import { addRechecks, type Recheck } from "../store/obstacles.js";
import { insertEvents, type NewEvent } from "../store/queue.js";
import { updateProgress } from "../store/schedules.js";
import { recordSkips, type SkippedBy } from "../store/spans.js";
import { addWaiting, removeWaiting } from "../store/waiting.js";
import type { EventKey, MissedBy } from "../tables.js";
import { about, editOfSave, type Version } from "./edits.js";
import { Results } from "./results.js";

/** No subscriber keeps more than this many unsent changes. */
const MOST_ANNOUNCED_EVENTS = 10_000;

/** SQLite writes these in a few tens of milliseconds, during which nothing else runs. */
export const EVENTS_PER_SLICE = 2000;
export const SCHEDULES_PER_SLICE = 200;
/** On PostgreSQL a write stops no other, and each slice costs several round trips. */
const REPLAYS_PER_SLICE = { sqlite: EVENTS_PER_SLICE, postgres: 5 * EVENTS_PER_SLICE };

export const NOT_STOPPED = {
  hold: null,
  pausedAt: null,
  resumesAt: null,
  note: null,
} satisfies Partial<Schedule>;

/**
 * One transaction on schedules that the caller has locked. It gathers outcomes and writes them in
 * batches, with the cursors and alerts, and tells the world only after the commit.
 */
export class Change {
  readonly results: Results;
  private newEvents: NewEvent[] = [];
  private skipped: SkippedBy[] = [];
  private alerts: Alert[] = [];
  private readonly edits: Edit[] = [];
  private readonly rechecks: Recheck[] = [];
  private readonly unwritten = new Set<Schedule>();
  private readonly changedNames = new Set<string>();
  private readonly changedEvents: [Schedule, EventKey][] = [];
  /** For each schedule, the earliest time at which it may have an event to start. */
  private readonly offers = new Map<Schedule, number>();
  private readonly wakeUps = new Set<string>();
  private readonly effects: (() => void)[] = [];

  constructor(
    readonly tx: Session,
    readonly environment: Environment | Asked,
  ) {
    this.results = new Results(environment.clock);
  }

  get unwrittenEvents(): number {
    return this.newEvents.length;
  }

  /** Whether this change has given the dispatcher something new to look at. */
  get wakesDispatcher(): boolean {
    return this.wakeUps.has(TOPIC.dispatch) || !this.results.news.isEmpty;
  }

  /** Stores outcomes and moves the cursor past them. Skips after `outageAfter` are no person's choice. */
  record(
    schedule: Schedule,
    settlement: Settlement,
    outageAfter = Infinity,
    missedBy: MissedBy = "OUTAGE",
  ): void {
    const { replay, onTime, skips, until } = settlement;
    const cadence = triggersOf(schedule);
    if (replay) this.addEvents(schedule, "REPLAY", timesOf(cadence, replay));
    if (onTime) this.addEvents(schedule, "ON_TIME", timesOf(cadence, onTime));
    if (skips.length > 0) {
      // The span stores its own first and last trigger. It needs no `count`, whose end an edit may
      // have moved.
      this.skipped.push({ schedule, cadence: withoutCount(schedule.definition.cadence), skips });
      this.results.skipped(schedule, skips, outageAfter, missedBy);
    }
    const counts = {
      ON_TIME: onTime?.count ?? 0,
      REPLAYED: replay?.count ?? 0,
      SKIPPED: skippedCount(settlement),
    };
    schedule.onTime += counts.ON_TIME;
    schedule.replayed += counts.REPLAYED;
    schedule.skipped += counts.SKIPPED;
    moveCursor(schedule, until);
    this.touch(schedule);
    this.afterCommit(() => {
      for (const outcome of ["ON_TIME", "REPLAYED", "SKIPPED"] as const) {
        if (counts[outcome] > 0)
          this.environment.activity.emit("triggers", outcome, counts[outcome]);
      }
    });
  }

  addEvents(
    schedule: Schedule,
    origin: Exclude<EventOrigin, "MANUAL">,
    times: Iterable<number>,
  ): void {
    const { id: schedule_id, inputsRevision: revision, name, definition } = schedule;
    const jitterMs = definition.jitter === null ? 0 : milliseconds(definition.jitter);
    const now = this.environment.clock.now();
    const nominalOf = nominalTimes(definition.cadence);
    for (const scheduled of times) {
      const due = schedule.adjustments.added.find(({ at }) => at === scheduled)?.due;
      const jittered = scheduled + jitterDelay(name, scheduled, jitterMs);
      const due_at = origin === "ON_TIME" ? jittered : Math.max(now, jittered);
      const state = eventStateAfter(
        due_at > now && definition.overlap === "ALLOW" ? "delay" : "queue",
      );
      this.addEvent(schedule, {
        scheduled,
        schedule_id,
        serial: schedule.triggerSerial,
        origin,
        revision,
        state,
        due_at,
        wake_at: null,
        run_key: null,
        nominal: nominalOf(due ?? scheduled) ?? due ?? null,
        expires_at: expiresAt(definition, origin === "BACKFILL" ? now : scheduled),
      });
    }
  }

  addEvent(schedule: Schedule, event: NewEvent): void {
    this.newEvents.push(event);
    this.announceEvent(schedule, event);
    this.offerWork(schedule, event.due_at);
  }

  /**
   * Has the dispatcher read the schedule's events again by this time. Call it after whatever may let
   * one start. A schedule that is stopped leaves its line instead.
   */
  offerWork(schedule: Schedule, at = this.environment.clock.now()): void {
    this.offers.set(schedule, Math.min(this.offers.get(schedule) ?? Infinity, at));
    this.wake(TOPIC.dispatch);
  }

  /** Has a condition asked again about the events that it stopped. Their schedule need not be locked. */
  recheck(recheck: Recheck): void {
    this.rechecks.push(recheck);
    this.wake(TOPIC.dispatch);
  }

  /**
   * Lets a stopped schedule go on, with these outcomes for what it missed. If that is more than a
   * slice, it records the first, leaves the schedule stopped, and returns false.
   */
  resume(schedule: Schedule, settlement: Settlement, outageAfter = Infinity): boolean {
    const part = firstPart(schedule, settlement, REPLAYS_PER_SLICE[this.tx.dialect]);
    if (part === settlement) {
      transitionSchedule("resume", schedule);
      Object.assign(schedule, NOT_STOPPED);
      this.results.update(schedule, { resumedAt: this.environment.clock.now() });
      this.results.review(schedule);
      this.wake(TOPIC.plan);
      this.offerWork(schedule);
    }
    this.record(schedule, part, outageAfter);
    return part === settlement;
  }

  hold(schedule: Schedule, held: Held): void {
    const isNews = transitionSchedule("hold", schedule);
    schedule.hold = held;
    schedule.resumesAt = null;
    this.touch(schedule);
    this.offerWork(schedule);
    this.results.announce(schedule, "HELD");
    if (!isNews) return;
    const data = { schedule: schedule.name, reason: held.reason, message: held.message };
    this.alert({ type: "duly.schedule.held", data });
    this.afterCommit(() =>
      this.environment.log.warn(
        { schedule: schedule.name, reason: held.reason },
        `A schedule is held. ${held.message}`,
      ),
    );
  }

  /** Marks a schedule to be written and announced. */
  touch(schedule: Schedule): void {
    this.unwritten.add(schedule);
    this.announceSchedule(schedule.name);
    // A caller's change may begin a problem. A background one does so only by a lapse or a hold.
    if ("caller" in this.environment) this.results.review(schedule);
    else this.results.reviewIfTroubled(schedule);
  }

  announceSchedule(name: string): void {
    this.changedNames.add(name);
  }

  announceEvent(schedule: Schedule, key: EventKey): void {
    if (this.changedEvents.length < MOST_ANNOUNCED_EVENTS) this.changedEvents.push([schedule, key]);
  }

  /** Adds to the record of changes, as the work of whoever asked. */
  note(edit: Edit | null): void {
    if (edit) this.edits.push(edit);
  }

  noteSave(name: string, from: Version | null, to: Version | null): void {
    this.note(editOfSave(name, from, to));
  }

  noteEvent(schedule: Schedule, key: EventKey): void {
    const event = eventId(this.environment.db.installation, schedule, key);
    this.note({ ...about(schedule), after: { event } });
  }

  alert(alert: Alert): void {
    this.alerts.push(alert);
  }

  wake(topic: (typeof TOPIC)["plan" | "dispatch" | "expire" | "timeOut" | "abort"]): void {
    this.wakeUps.add(topic);
  }

  afterCommit(effect: () => void): void {
    this.effects.push(effect);
  }

  /** Writes what was gathered, so that a later query in this transaction sees it. */
  async flush(): Promise<void> {
    await insertEvents(this.tx, this.newEvents);
    if (this.skipped.length > 0) await recordSkips(this.tx, this.skipped);
    await updateProgress(this.tx, [...this.unwritten]);
    await this.results.write(this.tx);
    await this.writeOffers();
    for (const recheck of await this.results.news.takeRechecks(this.tx)) this.recheck(recheck);
    await addRechecks(this.tx, this.rechecks.splice(0));
    if (this.alerts.length > 0) await this.environment.alerts.record(this.tx, this.alerts);
    if ("caller" in this.environment)
      await recordChanges(this.tx, this.environment, this.environment, this.edits.splice(0));
    [this.newEvents, this.skipped, this.alerts] = [[], [], []];
    this.unwritten.clear();
  }

  private async writeOffers(): Promise<void> {
    const { db, clock, actions } = this.environment;
    const times = { now: clock.now(), realNow: db.realClock.now() };
    const offers = [...this.offers];
    this.offers.clear();
    await removeWaiting(
      this.tx,
      offers.flatMap(([schedule]) => (isStopped(schedule) ? schedule.id : [])),
    );
    await addWaiting(
      this.tx,
      offers.flatMap(([schedule, at]) =>
        isStopped(schedule)
          ? []
          : offerOf(schedule, targetOf(schedule.definition, actions), at, times),
      ),
    );
  }

  publish(): void {
    const { broadcast, installation } = this.environment.db;
    const { changedNames, changedEvents } = this;
    for (const topic of this.wakeUps) broadcast.publish(topic, () => []);
    if (changedNames.size > 0) broadcast.publish(TOPIC.schedules, () => [...changedNames]);
    if (changedEvents.length > 0)
      broadcast.publish(TOPIC.events, () =>
        changedEvents.map((event) => eventId(installation, ...event)),
      );
    for (const effect of this.effects) effect();
  }
}

/**
 * Moves the cursor forward and works out the next trigger, so call it after a new cadence too. An
 * active schedule with no trigger left ends, unless it is on demand.
 */
export function moveCursor(schedule: Schedule, until: number): void {
  schedule.decidedUntil = Math.max(schedule.decidedUntil, until);
  schedule.ranEarly = schedule.ranEarly.filter(({ last }) => last > schedule.decidedUntil);
  const { adjustments } = schedule;
  if (adjustments.marked.length > 0) {
    const marked = adjustments.marked.filter((time) => time > schedule.decidedUntil);
    schedule.adjustments = { ...adjustments, marked };
  }
  schedule.nextAt = triggersWithMarked(schedule).next(schedule.decidedUntil);
  const awaitsJobs = schedule.definition.cadence.onDemand && schedule.endedAt === null;
  transitionSchedule(schedule.nextAt === null && !awaitsJobs ? "runOut" : "extend", schedule);
}

/** If `work` returns a Held, nothing is stored and nothing is announced. */
export async function transact<Result>(
  environment: Environment,
  work: (change: Change) => Promise<Result>,
  { repeated }: Pick<WriteOptions, "repeated"> = {},
): Promise<Result> {
  let committed: Change | undefined;
  const result = await environment.db.write(
    async (tx) => {
      const change = new Change(tx, environment);
      const outcome = await work(change);
      committed = isHeld(outcome) ? undefined : change;
      await committed?.flush();
      return outcome;
    },
    { byIndex: true, repeated },
  );
  committed?.publish();
  return result;
}
