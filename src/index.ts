import type { Duly } from "./app/duly.js";
import { openLibrary } from "./app/library.js";
import type { AnyTaskNames, AnyTasks, AppDefinition, JobsOf } from "./app/declared/types.js";
import type { DulyOptions } from "./app/options.js";
import type { Client } from "./client/index.js";

export type { Task, TaskContext, TaskEvent } from "./actions/kind.js";
export { type DefinedTask, defineTask, type TaskDefinition } from "./actions/task/define-task.js";
export {
  type AppDefinition,
  type DeclaredGroup,
  type DeclaredSchedule,
  defineApp,
} from "./app/declared/types.js";
export { fromDrizzle, fromKysely, fromPrisma } from "./app/jobs/transactions.js";
export { type Enqueued, type EnqueueOptions, HeldError, type Job } from "./app/jobs/types.js";
export type { Transaction } from "./base/transaction.js";
export type { ReportSummary } from "./base/report-summary.js";
export { PermanentError, RetryAfterError } from "./actions/verdicts.js";
export type { Client, Duly, DulyOptions };

/** The `Duly` of an app from `defineApp`, for a function that takes one: `DulyFor<typeof app>`. */
export type DulyFor<App> =
  App extends AppDefinition<infer Tasks, infer TaskNames> ? Duly<JobsOf<Tasks, TaskNames>> : never;

/** Opens the database and starts running its schedules. */
export async function createDuly<
  Tasks extends AnyTasks = AnyTasks,
  const TaskNames extends AnyTaskNames = AnyTaskNames,
>(options: DulyOptions<Tasks, TaskNames> = {}): Promise<Duly<JobsOf<Tasks, TaskNames>>> {
  return (await openLibrary(options as DulyOptions)).duly;
}
