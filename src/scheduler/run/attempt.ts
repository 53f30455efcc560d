// One attempt of a claimed event: prepare its window or snapshot, describe the event, call the
// action. A timeout, an abort, a lost lease or a shutdown stops it at any step.
import type { TaskEvent } from "../../actions/kind.js";
import { attemptToken } from "../../base/attempt-token.js";
import { messageOf } from "../../base/errors.js";
import { type Held, isHeld } from "../../base/held.js";
import type { Json } from "../../base/limits.js";
import { yieldEventLoop } from "../../base/slices.js";
import { stopwatch } from "../../time/clock.js";
import { formatInstant } from "../../time/instant.js";
import { resolveWindow } from "../../time/windows/window.js";
import { EARLIER_REPORT, hasHiddenReport } from "../change/allowed.js";
import { anchorOf } from "../decide/anchor.js";
import { milliseconds } from "../decide/durations.js";
import { type Ending, LOST_LEASE } from "../decide/retry.js";
import { isWorthSending, NOTHING_TO_SEND } from "../decide/send-if.js";
import type { Environment } from "../environment.js";
import { eventId, frozenOf } from "../event.js";
import type { Report } from "../model.js";
import { freeze } from "../store/queue.js";
import type { Claim } from "./start.js";
import { type Prepared, pruneSnapshots, takeSnapshot, withSummary } from "./snapshot.js";

/** A function cannot be killed. After its signal it gets this long to end, and is then left behind. */
const FUNCTION_STOP_MS = 1000;

export class RunningAttempt {
  readonly id: string;
  readonly startedAt = stopwatch();
  /** What the action itself came to. It may come after `ended`, or never. Never rejects. */
  readonly outcome: Promise<Ending>;
  private readonly controller = new AbortController();
  private stopped: Ending | null = null;
  private hasEnded = false;
  private prepared: Prepared | null = null;
  private timer: NodeJS.Timeout | undefined;
  /** Ends the attempt without waiting for its steps. */
  private abandon: (ending: Ending) => void = () => {};

  /** Begins the attempt. `renewedAt` is the stopwatch's time of its lease, which `Leases` keeps up to date. */
  constructor(
    private readonly environment: Environment,
    readonly claim: Claim,
    public renewedAt: number,
  ) {
    this.id = eventId(environment.db.installation, claim.schedule, claim.event);
    this.outcome = this.steps().catch((error: unknown) => ({ error: messageOf(error) }));
  }

  /**
   * Resolves when the attempt has ended or was left behind. A success counts even if the attempt was
   * being interrupted. After a timeout it does not, since many programs exit with 0 when told to stop.
   */
  async ended(): Promise<Ending> {
    const outcome = await new Promise<Ending>((resolve) => {
      this.abandon = resolve;
      void this.outcome.then(resolve);
    });
    this.hasEnded = true;
    clearTimeout(this.timer);
    const hasSucceeded = outcome.error === null && this.stopped?.interrupted !== undefined;
    const ending =
      this.stopped && !hasSucceeded ? { ...this.stopped, details: outcome.details } : outcome;
    this.environment.activity.emit("attempted", () => this.describe(this.prepared), ending);
    return ending;
  }

  /** An action that can be killed ends once it is dead, so that it never overlaps its own retry. */
  stop(ending: Ending & { error: string }): void {
    if (this.stopped || this.hasEnded) return;
    this.stopped = ending;
    this.controller.abort(
      new DOMException(ending.error, ending.interrupted ? "AbortError" : "TimeoutError"),
    );
    clearTimeout(this.timer);
    if (!this.canBeKilled()) this.timer = setTimeout(this.abandon, FUNCTION_STOP_MS, ending);
  }

  private canBeKilled(): boolean {
    const { action } = this.claim.schedule.definition;
    return action !== null && this.environment.actions.canBeStopped(action);
  }

  /**
   * A function may block the thread, so each begins in its own turn of the event loop, and its
   * start time is taken then.
   */
  private async takeTurn(): Promise<void> {
    await yieldEventLoop();
    const { schedule, event, inputs } = this.claim;
    // Keep the claim's time where a window or a group's rate was worked out from it.
    if (inputs.report || schedule.definition.group !== null) return;
    event.attempt_started_at = this.environment.clock.now();
    if (event.attempts === 1) event.actual = event.attempt_started_at;
  }

  private async steps(): Promise<Ending> {
    if (!this.canBeKilled()) await this.takeTurn();
    if (this.stopped) return this.stopped;
    const { timeout } = this.claim.schedule.definition;
    this.timer = setTimeout(
      () => this.stop({ error: `The attempt timed out after ${timeout}.` }),
      milliseconds(timeout),
    );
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
    const window = resolveWindow(report.window, anchorOf(schedule, report, event));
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
    const sendIf = this.claim.inputs.report?.sendIf;
    if (sendIf && !isWorthSending(sendIf, event.snapshot?.summary))
      return { error: null, output: NOTHING_TO_SEND };
    if (!action) return { error: null };
    const { actions, db } = this.environment;
    if (actions.mayDefer(action)) event.token = attemptToken(db.signingKey, event);
    return actions.run(action, event, { signal: this.controller.signal });
  }
}
