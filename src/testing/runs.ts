import type { AttemptOutcome, Task, TaskEvent } from "../actions/kind.js";
import { payloadSchemaOf } from "../actions/task/define-task.js";
import { quote } from "../base/held.js";
import type { Json } from "../base/limits.js";

/** One attempt of an action: what it was called with, and how it ended. */
export interface Run extends TaskEvent {
  /** What the clock showed. For a retry, that is later than `actual`. */
  at: string;
  output: Json;
  /** Null if it succeeded. */
  error: string | null;
}

interface Entry {
  run: Run;
  isFailure: boolean;
}

/** The attempts that a test has not heard of yet. */
export class Runs {
  private entries: Entry[] = [];
  /** Duly stores only an error's text, but a test runner shows its diff and its stack. */
  private readonly thrown = new Map<string, unknown>();

  watch(tasks: Record<string, Task>): Record<string, Task> {
    const watched = (task: Task): Task => {
      const run: Task = async (event, context) => {
        try {
          return await task(event, context);
        } catch (error) {
          this.thrown.set(keyOf(event), error);
          throw error;
        }
      };
      return Object.assign(run, { payloadSchema: payloadSchemaOf(task) });
    };
    return Object.fromEntries(
      // What is no function stays, for Duly to refuse.
      Object.entries(tasks).map(([name, task]) => [
        name,
        typeof task === "function" ? watched(task) : task,
      ]),
    );
  }

  add(event: TaskEvent, at: string, ending: AttemptOutcome & { interrupted?: string }): void {
    const output = JSON.parse(ending.output ?? "null") as Json;
    this.entries.push({
      run: { ...event, at, output, error: ending.error },
      isFailure: ending.error !== null && !ending.interrupted,
    });
  }

  /** Forgets them, and throws for the first failure unless those are allowed. */
  take(allowFailures: boolean): Run[] {
    const entries = this.entries.sort((left, right) => inOrder(left.run, right.run));
    this.entries = [];
    const [first, ...others] = entries.filter(({ isFailure }) => isFailure).map(({ run }) => run);
    const cause = first && this.thrown.get(keyOf(first));
    this.thrown.clear();
    if (!first || allowFailures) return entries.map(({ run }) => run);
    const count = others.length > 0 ? ` (the first of ${others.length + 1} failures)` : "";
    throw new Error(
      `Attempt ${first.attempt} of ${quote(first.schedule)}, due ${first.scheduled}, failed${count}: ${first.error}\nIf that is meant, advance with { allowFailures: true }.`,
      cause === undefined ? undefined : { cause },
    );
  }
}

function keyOf({ id, attempt }: TaskEvent<unknown>): string {
  return `${id} ${attempt}`;
}

/** Attempts that run side by side end in any order, which a test should not depend on. */
function inOrder(left: Run, right: Run): number {
  const field = (["at", "scheduled", "schedule"] as const).find(
    (name) => left[name] !== right[name],
  );
  if (!field) return 0;
  return left[field] < right[field] ? -1 : 1;
}
