/// <reference lib="esnext.disposable" preserve="true" />
import type { AnyTaskNames, AnyTasks, JobsOf } from "../app/declared/types.js";
import type { AnyJobs } from "../app/jobs/types.js";
import { openLibrary } from "../app/library.js";
import type { DulyOptions } from "../app/options.js";
import { isHeld, quote } from "../base/held.js";
import type { Duly } from "../index.js";
import { parseDuration } from "../time/duration.js";
import { formatInstant, parseInstant } from "../time/instant.js";
import { type Run, Runs } from "./runs.js";
import { refusingUnknownArguments } from "./strict-fetch.js";

const START = "2026-01-01T00:00:00Z";
/** Well within a test runner's limit for a hook, so that a hanging task does not trip that too. */
const SHUTDOWN_TIMEOUT = "1s";

/** The argument of a test in Vitest or in node:test. */
export type TestContext =
  | { onTestFinished(close: () => Promise<void>): unknown }
  | { after(close: () => Promise<void>): unknown };

export interface AdvanceOptions {
  /** Returns failed attempts with their `error`, in place of throwing. */
  allowFailures?: boolean;
}

export interface TestDuly<Jobs = AnyJobs> extends Duly<Jobs>, AsyncDisposable {
  /** What the manual clock shows, as ISO text. */
  now(this: void): string;
  /**
   * Moves the clock by a duration or to an instant, through everything that comes due. Returns the
   * attempts since the last call, and throws if one failed.
   */
  advance(this: void, by: string | Date, options?: AdvanceOptions): Promise<Run[]>;
  /** The same, as if the server had been down for that time. */
  outage(this: void, by: string | Date, options?: AdvanceOptions): Promise<Run[]>;
  /** Frees everything. Throws if an attempt failed that no `advance` has reported. */
  close(this: void): Promise<void>;
}

/** A Duly in memory, on a manual clock. Given the test's context, it closes with that test. */
export async function createTestDuly<
  Tasks extends AnyTasks = AnyTasks,
  const TaskNames extends AnyTaskNames = AnyTaskNames,
>(
  options: DulyOptions<Tasks, TaskNames> = {},
  test?: TestContext,
): Promise<TestDuly<JobsOf<Tasks, TaskNames>>> {
  const { db = ":memory:", clock: start = START, tasks = {} } = options as DulyOptions;
  const runs = new Runs();
  const { duly, services } = await openLibrary(
    {
      ...(options as DulyOptions),
      db,
      clock: start,
      // The test's one process stands for the web process and the worker.
      run: true,
      shutdownTimeout: options.shutdownTimeout ?? SHUTDOWN_TIMEOUT,
      tasks: typeof tasks === "string" ? tasks : runs.watch(tasks),
    },
    { aroundClient: refusingUnknownArguments },
  );
  const now = (): string => formatInstant(services.clock.now());
  services.scheduler.activity.on("attempted", (describe, ending) =>
    runs.add(describe(), now(), ending),
  );

  const travel =
    (outage: boolean): TestDuly["advance"] =>
    async (by, { allowFailures = false } = {}) => {
      const to = formatInstant(instantOf(by, services.clock.now()));
      const moved = await duly.client.advanceClock({ to, outage });
      if (moved.__typename === "Held") throw new Error(moved.message);
      return runs.take(allowFailures);
    };
  const close = async (): Promise<void> => {
    await duly.close();
    runs.take(false);
  };
  if (test && "onTestFinished" in test) test.onTestFinished(close);
  else test?.after(close);
  return {
    ...duly,
    now,
    advance: travel(false),
    outage: travel(true),
    close,
    [Symbol.asyncDispose]: close,
  };
}

function instantOf(by: string | Date, now: number): number {
  const text = by instanceof Date ? String(by.toJSON()) : String(by);
  if (!/^\d{4}-/.test(text)) {
    const duration = parseDuration("The step", text);
    if (isHeld(duration)) throw new Error(duration.message);
    return now + duration;
  }
  const instant = parseInstant(text);
  if (instant !== null) return instant;
  throw new Error(`${quote(text)} is not an instant with an offset, such as ${START}.`);
}
