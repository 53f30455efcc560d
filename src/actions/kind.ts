// The interface between the scheduler and the work that an event does. Each kind of action has a
// folder here that exports an `ActionKind`, and one line in kinds.ts. The scheduler owns timeouts
// and retries, and never looks inside an action.
import type { Caller } from "../access/caller.js";
import type { Held } from "../base/held.js";
import type { Json } from "../base/limits.js";
import type { Payload } from "../base/payload.js";
import type { ReportSummary } from "../base/report-summary.js";
import type { Warning } from "../base/warning.js";

/** As it is stored. It has one field, whose name is the kind and whose value is that kind's definition. */
export type Action = Readonly<Record<string, unknown>>;

/** As the API takes it. The fields of the other kinds may be there as null. */
export type ActionInput = Action;

/**
 * Everything about one kind of action. task/kind.ts is a short example. Only `open` needs a server,
 * so the command line can use the rest.
 */
export interface ActionKind<Input, Definition, Parts> {
  /** Names the action for people, with no secret: "task invoice". */
  inWords(definition: Definition): string;
  /** Held unless a token with a prefix may save or run it. It may be given an unchecked input. */
  refuseTenant(caller: Caller, action: Input | Definition): Held | null;
  /**
   * The fields that are secret, each with what is shown in its place, usually null. This applies to
   * read-only tokens, the record of changes and `duly dump`. A save without a secret must keep it.
   */
  secrets?(definition: Definition): { [Field in keyof Definition]?: string | null };
  /** Called once by each server, with the parts of the server that the kind needs. */
  open(parts: Parts): ActionRunner<Input, Definition>;
}

/** One kind of action on one server. */
export interface ActionRunner<Input, Definition> {
  /**
   * Checks an input and fills in its defaults. `previous` is the stored one, if it is of this kind.
   * In a read-only token's dry run it has only the stand-ins of its secrets.
   * `live` is given at a second try, after a NOT_FOUND.
   */
  define(input: Input, previous: Definition | null, live?: LiveServers): Defined<Definition> | Held;
  /** What a server must provide to run it, or null if any server can. */
  requirementOf(definition: Definition): string | null;
  /** The requirements that this server meets, which may change while it runs. */
  readonly provides: readonly string[];
  /** Null if it calls nothing, so that its attempts open as they start, and need no slot. */
  dependencyOf(definition: Definition): Dependency | null;
  /** The secret by which `/ping/` finds the schedule, for a kind that waits for pings. */
  pingSecretOf?(definition: Definition): string | null;
  /** Whether `run` may leave its attempt open. Its event then has a `token`. */
  mayDefer?(definition: Definition): boolean;
  /** For a kind whose payloads have a schema. It may run a user's code, so call it in no transaction. */
  checkPayload?(definition: Definition, payload: Payload): Promise<Held | null>;
  /** One attempt. Never rejects. The caller stops it by aborting the context's signal. */
  run(definition: Definition, event: TaskEvent, context: AttemptContext): Promise<AttemptOutcome>;
  /** False where `run` may ignore its signal for ever, so that the caller must not wait for it. */
  canBeStopped(definition: Definition): boolean;
  /** Ends the attempts that still run, and frees what the kind keeps open. */
  stop(): Promise<void>;
}

/** What the live servers have between them. */
export interface LiveServers {
  tasks: readonly string[];
  /** The requirements that they meet. */
  provided: ReadonlySet<string>;
}

export interface Defined<Definition> {
  definition: Definition;
  /** About this save alone, so they are not stored. */
  warnings?: readonly Warning[];
  /** The action sends the schedule's report, so the schedule must have a `snapshotFilter`. */
  needsSnapshot?: true;
}

/** What an action calls. The scheduler shares out its slots by this, so that one that hangs cannot take them all. */
export interface Dependency {
  /** A task or command is named by the server's operator, and an origin by whoever saves the action. */
  type: "task" | "origin";
  name: string;
  /** The path of a webhook's URL. One path may hang while the others on its origin answer. */
  endpoint?: string;
}

/** Every kind behind one interface. */
export type Actions = Required<ActionRunner<ActionInput, Action>>;

/** How one attempt went. */
export interface AttemptOutcome {
  /** Null on success. */
  error: string | null;
  /** JSON text, within the limits. */
  output?: string | null;
  /** With no error: the work goes on elsewhere, and the attempt stays open until that reports. */
  isDeferred?: boolean;
  /** Another attempt would not help. */
  final?: boolean;
  /** The least wait before the next attempt. */
  retryAfterMs?: number;
  /** No later event could succeed either, so the schedule is held for this reason. */
  hold?: Held;
  /** If the attempt succeeded, its log is sent as an alert. */
  alertWithLog?: boolean;
  details?: AttemptDetails;
}

/** Stored with the attempt and shown by the API. No decision rests on them. */
export interface AttemptDetails {
  httpStatus?: number;
  retentionReportId?: string;
}

/** What a task is called with, and the `data` of a webhook. Times are ISO text. */
export interface TaskEvent<Payload = Json> {
  /** The same for every attempt: deduplicate by it. */
  id: string;
  /** The schedule's name. */
  schedule: string;
  origin: "ON_TIME" | "REPLAY" | "BACKFILL" | "MANUAL" | "CHECK";
  /** When the event was due. */
  scheduled: string;
  /** Only where a closed day moved the event: when it would have been due. */
  nominal?: string;
  /** When its first attempt began. */
  actual: string;
  /** Counts from 1. */
  attempt: number;
  /** Finishes this attempt once it is deferred. Tasks get one, and so do webhooks with `deferred`. */
  token?: string;
  payload: Payload;
  window: { anchor: string; from: string; to: string; timeZone: string } | null;
  snapshot: {
    id: string;
    count: number;
    previousId: string | null;
    /** Only where the filter has a summary. */
    summary?: ReportSummary;
  } | null;
}

export interface AttemptContext {
  /** Aborts when the attempt times out, is aborted, loses its lease, or is handed back at shutdown. */
  readonly signal: AbortSignal;
  /** The attempt's span, as a W3C `traceparent` header. Only where the server is traced. */
  readonly traceparent?: string;
}

export interface TaskContext extends AttemptContext {
  /** Adds a line to the attempt's log. It takes what `console.log` takes. */
  readonly log: (...values: unknown[]) => void;
  /** Return what this returns to leave the attempt open, until the event's `token` finishes it. */
  readonly defer: () => symbol;
}

/** Declared as a method so that a task may narrow its payload: `TaskEvent<Invoice>`. */
export type Task = { run(event: TaskEvent<unknown>, context: TaskContext): unknown }["run"];

export interface RetentionCheck {
  task: string;
  cycles: number;
  allowedBytes: number;
  /** Without it, handles that stay open only warn. */
  allowedHandles?: number;
  measure: "BUFFERS" | "HEAP_AND_BUFFERS";
  payload: Json;
}
