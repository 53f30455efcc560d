// One attempt of a claimed event: prepare its window or snapshot, describe the event, call the
// action. A timeout, an abort, a lost lease or a shutdown stops it at any step.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { TaskEvent } from "../../actions/kind.js";
import { messageOf } from "../../base/errors.js";
import { type Held, isHeld } from "../../base/held.js";
import type { Json } from "../../base/limits.js";
import { stopwatch } from "../../time/clock.js";
import { formatInstant } from "../../time/instant.js";
import { resolveWindow } from "../../time/windows/window.js";
import { EARLIER_REPORT, hasHiddenReport } from "../change/allowed.js";
import { milliseconds } from "../decide/durations.js";
import type { Ending } from "../decide/retry.js";
import type { Environment } from "../environment.js";
import { eventId, frozenOf } from "../event.js";
import type { Report } from "../model.js";
import { freeze } from "../store/queue.js";
import { anchorOf, type Claim } from "./claim.js";
import { type Prepared, pruneSnapshots, takeSnapshot, withSummary } from "./snapshot.js";

export const LOST_LEASE = {
  error: "The server that ran this attempt stopped renewing its lease, so its result is unknown.",
  interrupted: "LOST_LEASE",
} as const satisfies Ending;

export const ABORTED = {
  error: "The attempt was aborted.",
  interrupted: "ABORTED",
} as const satisfies Ending;

export class RunningAttempt {
  readonly id: string;
  readonly startedAt = stopwatch();
  private readonly controller = new AbortController();
  private stopped: Ending | null = null;
  private hasEnded = false;
  private prepared: Prepared | null = null;
  /** Ends the attempt without waiting for its steps. */
  private abandon: (ending: Ending) => void = () => {};

  constructor(
    private readonly environment: Environment,
    readonly claim: Claim,
  ) {
    this.id = eventId(environment.db.installation, claim.event);
  }

  /** Never rejects. */
  async run(): Promise<Ending> {
    const { timeout, action } = this.claim.schedule.definition;
    const isInProcess = action !== null && !this.environment.actions.canBeStopped(action);
    if (isInProcess && !this.claim.isAhead) await this.takeTurn();
    const timer = setTimeout(
      () => this.stop({ error: `The attempt timed out after ${timeout}.` }),
      milliseconds(timeout),
    );
    const outcome = await new Promise<Ending>((resolve) => {
      this.abandon = resolve;
      this.steps().then(resolve, (error: unknown) => resolve({ error: messageOf(error) }));
    });
    this.hasEnded = true;
    clearTimeout(timer);
    const ending = this.stopped ? { ...this.stopped, details: outcome.details } : outcome;
    this.environment.activity.emit("attempted", () => this.describe(this.prepared), ending);
    return ending;
  }

  /** What can be killed ends once it is dead, so that it never overlaps its own retry. */
  stop(ending: Ending & { error: string }): void {
    if (this.stopped || this.hasEnded) return;
    this.stopped = ending;
    this.controller.abort(
      new DOMException(ending.error, ending.interrupted ? "AbortError" : "TimeoutError"),
    );
    const { action } = this.claim.schedule.definition;
    if (!action || !this.environment.actions.canBeStopped(action)) this.abandon(ending);
  }

  /** A function may block the thread, so each begins in a turn of its own, and is timed from then. */
  private async takeTurn(): Promise<void> {
    await nextTurn();
    const { schedule, event, inputs } = this.claim;
    const { clock, isManual } = this.environment;
    // A window and a group's rate were worked out from the time of the claim.
    if (isManual || inputs.report || schedule.definition.group !== null) return;
    event.attempt_started_at = clock.now();
    if (event.attempts === 1) event.actual = event.attempt_started_at;
  }

  private async steps(): Promise<Ending> {
    const frozen = await this.prepare();
    if (isHeld(frozen)) return { error: frozen.message, final: true };
    this.prepared = frozen;
    return this.stopped ?? this.call(this.describe(frozen));
  }

  private async prepare(): Promise<Prepared | Held | null> {
    const { schedule, event, inputs } = this.claim;
    const { report } = inputs;
    const { tenantPrefix } = schedule.definition;
    if (await hasHiddenReport(this.environment.db.read, this.environment, tenantPrefix, this.claim))
      return EARLIER_REPORT;
    const frozen = frozenOf(event);
    if (frozen) return withSummary(this.environment, this.claim, frozen);
    if (!report) return null;
    if (!report.window) return this.linkSnapshot(report);
    const window = resolveWindow(report.window, anchorOf(report, event));
    return isHeld(window) ? window : { window, snapshot: null };
  }

  /** Links the snapshot to the event before the action runs, so that every retry gets the same. */
  private async linkSnapshot(report: Report): Promise<Prepared | Held> {
    const prepared = await takeSnapshot(this.environment, this.claim, report);
    if (isHeld(prepared)) return prepared;
    const frozen = JSON.stringify({ ...prepared, summary: undefined });
    const isLinked = await this.environment.db.write(
      (tx) => freeze(tx, { ...this.claim.event, frozen }),
      { byIndex: true },
    );
    if (isLinked) await pruneSnapshots(this.environment, this.claim);
    else this.stop(LOST_LEASE);
    return prepared;
  }

  private describe(frozen: Prepared | null): TaskEvent {
    const { schedule, event, inputs } = this.claim;
    return {
      id: this.id,
      schedule: schedule.name,
      origin: event.origin,
      scheduled: formatInstant(event.scheduled),
      ...(event.nominal !== null && { nominal: formatInstant(event.nominal) }),
      actual: formatInstant(event.actual),
      attempt: event.attempts,
      payload: JSON.parse(inputs.payload) as Json,
      window: frozen && {
        anchor: formatInstant(frozen.window.anchor),
        from: formatInstant(frozen.window.from),
        to: formatInstant(frozen.window.to),
        timeZone: frozen.window.timeZone,
      },
      snapshot: frozen?.snapshot
        ? { ...frozen.snapshot, ...(frozen.summary && { summary: frozen.summary }) }
        : null,
    };
  }

  private async call(event: TaskEvent): Promise<Ending> {
    const { action } = this.claim.schedule.definition;
    if (!action) return { error: null };
    return this.environment.actions.run(action, event, { signal: this.controller.signal });
  }
}
