// The one entry to jobs. A job is an event of the scheduler, which runs it as any other. What is here
// adds and cancels them with no lock on their schedule, so that it can be done in an application's
// own transaction: `writer.ts` has that transaction, `keys.ts` the rules of keys, and `store.ts` the SQL.
import { LRUCache } from "lru-cache";
import { authorOf, type Caller } from "../access/caller.js";
import { type Held, within } from "../base/held.js";
import type { Transaction } from "../base/transaction.js";
import type { ScheduleWithPayload } from "../scheduler/change/payloads.js";
import type { Environment } from "../scheduler/environment.js";
import { cancelJob } from "./cancel.js";
import { enqueue, type Enqueued, type EnqueueRequest } from "./enqueue.js";

export type { Enqueued, JobInput } from "./enqueue.js";
export { IF_EXISTS } from "./keys.js";

/** For `EnqueueRequest.locate`, where the jobs were given as a list. */
export function locateInList(index: number, held: Held): Held {
  return { ...within(`jobs.${index}`, held), message: `In job ${index + 1}: ${held.message}` };
}

export class Jobs {
  private readonly recent = new LRUCache<string, ScheduleWithPayload>({ max: 100 });

  constructor(private readonly environment: Environment) {}

  /** Each job is its own record, so nothing is added to the record of changes. */
  enqueue(caller: Caller, request: EnqueueRequest): Promise<Enqueued | Held> {
    return enqueue({ ...this.environment, ...authorOf(caller, "enqueue") }, this.recent, request);
  }

  cancel(
    caller: Caller,
    schedule: string,
    key: string,
    tx: Transaction | null,
  ): Promise<boolean | Held> {
    return cancelJob({ ...this.environment, ...authorOf(caller, "cancel") }, schedule, key, tx);
  }
}
