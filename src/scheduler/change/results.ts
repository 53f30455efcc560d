// What one transaction learns about whether work got done: successes, failures and lapses. It keeps
// the facts from which `src/problems/` judges a schedule, and marks the schedules to be judged again.
import type { Session } from "../../db/session.js";
import { cadenceOf } from "../../time/cadences/cadence.js";
import type { Clock } from "../../time/clock.js";
import { withoutCount } from "../decide/cadence.js";
import { stretchOf } from "../decide/catch-up.js";
import { coveredBy } from "../decide/cover.js";
import { isMadeUpFor, isOwed } from "../decide/owed.js";
import {
  isTroubled,
  type ProblemCode,
  type Schedule,
  type Skip,
  type TimeRange,
} from "../model.js";
import { insertLapses, removeLapsesOf, removeMadeUp } from "../store/lapses.js";
import { updateResults } from "../store/schedules.js";
import type { EventKey, EventRow, LapseRow, MissedBy } from "../tables.js";
import { LeaderNews } from "./news.js";

type Event = EventKey & Pick<EventRow, "is_job">;

const OF_CATCH_UP = new Set(["FUTURE_ONLY", "SUPERSEDED", "OUTSIDE_WINDOW", "OVER_LIMIT"]);

/** Every method needs the schedule's lock. */
export class Results {
  readonly news = new LeaderNews();
  private readonly unwritten = new Set<Schedule>();
  private readonly lapses: LapseRow[] = [];
  private readonly closed: EventKey[] = [];
  private readonly madeUp = new Set<Schedule>();

  constructor(private readonly clock: Clock) {}

  succeeded(schedule: Schedule, event: Event & Pick<EventRow, "frozen">, at: number): void {
    const coveredUntil = coveredBy(schedule, event);
    if (coveredUntil !== null) this.update(schedule, { coveredUntil });
    this.news.add(schedule, timeOf(event), { isSuccess: true });
    // A busy schedule's row is written for only one success in each second, so that it does not bloat.
    const secondOf = (time: number | null): number => Math.floor((time ?? NaN) / 1000);
    if (secondOf(schedule.lastSuccessAt) !== secondOf(at)) this.unwritten.add(schedule);
    schedule.lastSuccessAt = at;
    if (schedule.failure) this.update(schedule, { failure: null });
    if (!isOwed(schedule.definition, event) && !isMadeUpFor(schedule, event)) {
      const { scheduled, serial } = event;
      this.update(schedule, { succeededThrough: { scheduled, serial } });
      if (isTroubled(schedule)) this.madeUp.add(schedule);
    }
    this.close(schedule, event);
  }

  /** An attempt failed, whether or not another follows. */
  failed(schedule: Schedule, { scheduled, serial }: EventKey, error: string): void {
    this.update(schedule, { failure: { scheduled, serial, error } });
    this.trouble(schedule);
  }

  /** The event ended undone, and no person chose that. */
  lapsed(schedule: Schedule, event: Event, cause: "FAILED" | "EXPIRED"): void {
    this.news.add(schedule, timeOf(event));
    const isEventOwed = isOwed(schedule.definition, event);
    if (!isEventOwed && isMadeUpFor(schedule, event)) return;
    const { scheduled, serial } = event;
    const time = { first_at: scheduled, last_at: scheduled, triggers: 1, cadence: null };
    this.addLapse(schedule, { ...time, cause, serial, is_owed: Number(isEventOwed) });
  }

  /** The catch-up mode's skips up to `outageAfter` are a person's doing, as after a pause. */
  skipped(
    schedule: Schedule,
    skips: readonly Skip[],
    outageAfter: number,
    missedBy: MissedBy,
  ): void {
    const { definition } = schedule;
    const cadence = withoutCount(definition.cadence);
    for (const skip of skips) {
      const { first, last, reason } = skip;
      this.news.add(schedule, skip);
      // An overlap is no problem by itself, so only `succeedWithin` needs to know of it.
      const isOverlap = reason === "OVERLAP" && definition.succeedWithin !== null;
      if (!isOverlap && !(OF_CATCH_UP.has(reason) && last > outageAfter)) continue;
      const isWhole = isOverlap || first > outageAfter;
      const part = isWhole ? skip : stretchOf(cadenceOf(cadence), outageAfter, last);
      if (!part) continue;
      this.addLapse(schedule, {
        cause: isOverlap ? "OVERLAP" : missedBy,
        first_at: part.first,
        last_at: part.last,
        triggers: part.count,
        cadence: JSON.stringify(cadence),
        serial: 0,
        is_owed: Number(isOwed(definition)),
      });
    }
  }

  /** A person cancelled, aborted or dismissed the event. */
  waived(schedule: Schedule, event: EventKey): void {
    this.news.add(schedule, timeOf(event));
    const { failure } = schedule;
    if (failure?.scheduled === event.scheduled && failure.serial === event.serial)
      this.update(schedule, { failure: null });
    this.close(schedule, event);
  }

  /**
   * Marks a problem as alerted, for a caller that sends the alert itself. False if it was marked
   * already.
   */
  announce(schedule: Schedule, code: ProblemCode): boolean {
    this.trouble(schedule);
    if (schedule.announced.includes(code)) return false;
    this.update(schedule, { announced: [...schedule.announced, code] });
    return true;
  }

  /** Has its problems judged again soon, after a change that may have begun one. */
  review(schedule: Schedule): void {
    const now = this.clock.now();
    if ((schedule.reviewAt ?? Infinity) > now) this.update(schedule, { reviewAt: now });
  }

  /** The same after a change that can only end or alter one. */
  reviewIfTroubled(schedule: Schedule): void {
    if (isTroubled(schedule)) this.review(schedule);
  }

  update(schedule: Schedule, fields: Partial<Schedule>): void {
    this.unwritten.add(Object.assign(schedule, fields));
  }

  async write(tx: Session): Promise<void> {
    await insertLapses(tx, this.lapses.splice(0));
    await removeLapsesOf(tx, this.closed.splice(0));
    for (const schedule of this.madeUp) await removeMadeUp(tx, schedule);
    await updateResults(tx, [...this.unwritten]);
    this.madeUp.clear();
    this.unwritten.clear();
  }

  private addLapse(schedule: Schedule, lapse: Omit<LapseRow, "schedule_id" | "noted_at">): void {
    this.lapses.push({ ...lapse, schedule_id: schedule.id, noted_at: this.clock.now() });
    this.trouble(schedule);
  }

  private close(schedule: Schedule, event: EventKey): void {
    if (isTroubled(schedule)) this.closed.push(event);
    this.reviewIfTroubled(schedule);
  }

  private trouble(schedule: Schedule): void {
    if (!isTroubled(schedule)) this.update(schedule, { reviewedHealth: "OK" });
    this.review(schedule);
  }
}

function timeOf({ scheduled }: EventKey): TimeRange {
  return { first: scheduled, last: scheduled };
}
