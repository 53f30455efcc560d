// What the library's users see of jobs: the types of its three methods, and the error that they throw.
import type { Held } from "../../base/held.js";
import type { Transaction } from "../../base/transaction.js";

/** For each schedule's name, the payload of its jobs. */
export type AnyJobs = Record<string, unknown>;

export interface JobOptions {
  /** When it is due: a Date, or text with an offset. By default now. */
  at?: Date | string | undefined;
  /** In place of `at`: a duration from now, such as `11d`. */
  in?: string | undefined;
  /** Names the job in its schedule, so that it is not added twice, and can be cancelled. */
  key?: string | undefined;
}

export type Job<Payload = unknown> = JobOptions &
  (undefined extends Payload ? { payload?: Payload } : { payload: Payload });

export interface CancelOptions {
  /** The change is made if and only if this PostgreSQL transaction commits. */
  tx?: Transaction | undefined;
}

export interface EnqueueManyOptions extends CancelOptions {
  /** For a key that a job with another payload or time has. Without it, that is a CONFLICT. */
  ifExists?: "KEEP" | "REPLACE" | undefined;
}

export interface EnqueueOptions extends JobOptions, EnqueueManyOptions {}

/** Each job counts as one of `added`, `replaced` and `kept`. */
export interface Enqueued {
  added: number;
  replaced: number;
  kept: number;
  /** The event of each job, in the order given. */
  ids: string[];
}

type PayloadAndOptions<Payload> = undefined extends Payload
  ? [payload?: Payload, options?: EnqueueOptions]
  : [payload: Payload, options?: EnqueueOptions];

/** Each throws a `HeldError` where Duly would have to guess, and has then changed nothing. */
export interface JobMethods<Jobs = AnyJobs> {
  /** Adds a job to a schedule. `id` is that of its event. */
  enqueue<Name extends keyof Jobs & string>(
    this: void,
    schedule: Name,
    ...job: PayloadAndOptions<Jobs[Name]>
  ): Promise<Enqueued & { id: string }>;
  /** Adds up to 10,000 jobs, all or nothing. */
  enqueueMany<Name extends keyof Jobs & string>(
    this: void,
    schedule: Name,
    jobs: readonly Job<Jobs[Name]>[],
    options?: EnqueueManyOptions,
  ): Promise<Enqueued>;
  /** Cancels the job with this key. False if there is none that is pending. */
  cancel(
    this: void,
    schedule: keyof Jobs & string,
    key: string,
    options?: CancelOptions,
  ): Promise<boolean>;
}

/** Duly stored nothing, because it would have had to guess. */
export class HeldError extends Error {
  override readonly name = "HeldError";
  readonly held: Pick<Held, "reason" | "field" | "message" | "choices">;

  constructor({ reason, field, message, choices }: HeldError["held"]) {
    super(choices.length > 0 ? `${message} Choices: ${choices.join(", ")}.` : message);
    this.held = { reason, field, message, choices };
  }
}
