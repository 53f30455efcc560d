import type { TaskContext, TaskEvent } from "../../actions/kind.js";
import { messageOf } from "../../base/errors.js";
import { type Held, isHeld } from "../../base/held.js";
import type { Json } from "../../base/limits.js";
import { stopwatch } from "../../time/clock.js";
import { formatInstant } from "../../time/instant.js";
import { resolveWindow } from "../../time/windows/window.js";
import { milliseconds } from "../decide/durations.js";
import type { Ending } from "../decide/retry.js";
import type { Environment } from "../environment.js";
import { eventId, frozenOf } from "../event.js";
import type { Frozen, Report } from "../model.js";
import { freeze } from "../store/queue.js";
import { anchorOf, type Claim } from "./claim.js";

/** Most tasks never look at their signal, and making one costs more than the rest of an attempt. */
class LazyContext implements TaskContext {
  #controller: AbortController | undefined;

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  static abort(context: LazyContext, reason: Error): void {
    (context.#controller ??= new AbortController()).abort(reason);
  }
}

/** One claimed event, from its start until it ends, times out or is stopped. */
export class RunningAttempt {
  readonly id: string;
  readonly startedAt = stopwatch();
  private readonly context = new LazyContext();
  private readonly timer: NodeJS.Timeout;
  private stopped: Ending | null = null;
  private hasEnded = false;

  constructor(
    private readonly environment: Environment,
    readonly claim: Claim,
    private readonly onEnd: (attempt: RunningAttempt, ending: Ending) => void,
  ) {
    this.id = eventId(environment.db.installation, claim.event);
    const { timeout } = claim.schedule.definition;
    this.timer = setTimeout(
      () => this.stop({ error: `The attempt timed out after ${timeout}.` }),
      milliseconds(timeout),
    );
  }

  start(): void {
    this.run().then(
      (outcome) => this.end(outcome),
      (error: unknown) => this.end({ error: messageOf(error) }),
    );
  }

  /** What can be killed ends once it is dead, so that it never overlaps its own retry. */
  stop(ending: Ending & { error: string }): void {
    if (this.stopped || this.hasEnded) return;
    this.stopped = ending;
    LazyContext.abort(
      this.context,
      new DOMException(ending.error, ending.interrupted ? "AbortError" : "TimeoutError"),
    );
    const { action } = this.claim.schedule.definition;
    if (!action || !this.environment.actions.canBeStopped(action)) this.end(ending);
  }

  private end(outcome: Ending): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    clearTimeout(this.timer);
    this.onEnd(this, this.stopped ? { ...this.stopped, details: outcome.details } : outcome);
  }

  private async run(): Promise<Ending> {
    const { schedule, event, inputs } = this.claim;
    const frozen = frozenOf(event) ?? (inputs.report && (await this.prepare(inputs.report)));
    if (isHeld(frozen)) return { error: frozen.message, final: true };
    const { action } = schedule.definition;
    if (this.stopped || !action) return this.stopped ?? { error: null };
    const taskEvent: TaskEvent = {
      id: this.id,
      schedule: schedule.name,
      origin: event.origin,
      scheduled: formatInstant(event.scheduled),
      actual: formatInstant(event.actual),
      attempt: event.attempts,
      payload: JSON.parse(inputs.payload) as Json,
      window: frozen && {
        anchor: formatInstant(frozen.window.anchor),
        from: formatInstant(frozen.window.from),
        to: formatInstant(frozen.window.to),
        timeZone: frozen.window.timeZone,
      },
      snapshot: frozen?.snapshot ?? null,
    };
    return this.environment.actions.run(action, taskEvent, this.context);
  }

  /** Links the snapshot to the event before the action runs, so that every retry gets the same. */
  private async prepare(report: Report): Promise<Frozen | Held> {
    const { db, snapshots } = this.environment;
    const { event } = this.claim;
    const anchor = anchorOf(report, event);
    if (report.window) {
      const window = resolveWindow(report.window, anchor);
      return isHeld(window) ? window : { window, snapshot: null };
    }
    const taken = await snapshots.snapshotForEvent({
      filter: report.snapshotFilter ?? "",
      anchor,
      eventId: this.id,
    });
    if (isHeld(taken)) return taken;
    const frozen = {
      window: taken.window,
      snapshot: { id: taken.id, count: taken.count, previousId: taken.previousId },
    };
    const isLinked = await db.write(
      (tx) => freeze(tx, { ...event, frozen: JSON.stringify(frozen) }),
      { byIndex: true },
    );
    if (!isLinked) this.stop(LOST_LEASE);
    return frozen;
  }
}

export const LOST_LEASE = {
  error: "The server that ran this attempt stopped renewing its lease, so its result is unknown.",
  interrupted: "LOST_LEASE",
} as const satisfies Ending;
