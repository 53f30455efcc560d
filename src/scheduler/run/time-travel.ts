// Moves a manual clock through everything that comes due. At each stop it waits for the same planner
// and dispatcher that run under the real clock.
import pLimit from "p-limit";
import { conflict, type Held, outOfRange } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import type { ManualClock } from "../../time/clock.js";
import { formatInstant } from "../../time/instant.js";
import { undecidedCount } from "../decide/settle.js";
import type { Environment } from "../environment.js";
import { findDue } from "../store/schedules.js";
import type { Dispatcher } from "./dispatcher.js";
import { expireAll, nextExpiry } from "./expire.js";
import { type Chore, doWhole } from "./maintenance.js";
import { nextDeadline, timeOutAll } from "./open.js";
import type { Planner } from "./planner.js";

/** A mistyped year would otherwise keep the server busy for hours. */
const MOST_TRIGGERS_PER_ADVANCE = 1_000_000;

export class TimeTravel {
  private readonly oneAtATime = pLimit(1);
  private readonly stopping = new AbortController();

  constructor(
    private readonly environment: Environment,
    private readonly clock: ManualClock,
    private readonly workers: {
      planner: Planner;
      dispatcher: Dispatcher;
      review: Chore;
      chores: readonly Chore[];
    },
  ) {}

  advance(to: number, outage: boolean): Promise<number | Held> {
    return this.oneAtATime(() => this.travel(to, outage));
  }

  /**
   * Runs background chores only while no advance does. An advance does them itself, and would pass
   * over the schedules that they have locked, and answer before that work is done.
   */
  betweenAdvances<T>(work: () => Promise<T>): Promise<T> {
    return this.oneAtATime(work);
  }

  stop(): void {
    this.stopping.abort();
  }

  private async travel(to: number, outage: boolean): Promise<number | Held> {
    const { planner, dispatcher, review, chores } = this.workers;
    const { signal } = this.stopping;
    const refusal = await this.check(to, outage);
    if (refusal) return refusal;
    await dispatcher.idle(signal);
    if (outage) {
      this.clock.set(to);
      await planner.catchUp();
    }
    for (let time = this.clock.now(); time <= to; time = await this.nextStop()) {
      if (signal.aborted)
        return conflict(null, "The server is shutting down. Start it again, then advance.");
      this.clock.set(Math.max(time, this.clock.now()));
      await doWhole(() => expireAll(this.environment));
      await doWhole(() => timeOutAll(this.environment));
      // A retry that is due at the same instant as a trigger goes first.
      await dispatcher.idle(signal);
      await planner.catchUp();
      await dispatcher.idle(signal);
      await doWhole(review);
    }
    this.clock.set(to);
    for (const chore of chores) await doWhole(chore);
    return to;
  }

  /** Infinity if nothing lies ahead. */
  private async nextStop(): Promise<number> {
    const { planner, dispatcher } = this.workers;
    return Math.min(
      await planner.nextAt(),
      dispatcher.nextAt,
      await nextExpiry(this.environment),
      await nextDeadline(this.environment),
    );
  }

  private async check(to: number, outage: boolean): Promise<Held | null> {
    const now = this.clock.now();
    if (to < now)
      return outOfRange(
        "to",
        `The clock shows ${formatInstant(now)} and never moves back. Give that time or a later one.`,
      );
    if (outage) return null;
    const due = await findDue(this.environment.db.read, to);
    const triggers = due.reduce((sum, schedule) => sum + undecidedCount(schedule, to), 0);
    if (triggers <= MOST_TRIGGERS_PER_ADVANCE) return null;
    return outOfRange(
      "to",
      `That would step through ${grouped(triggers)} triggers, over the limit of ${grouped(MOST_TRIGGERS_PER_ADVANCE)}. Take a shorter step, or jump with outage: true.`,
    );
  }
}
