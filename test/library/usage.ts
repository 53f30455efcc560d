// Compiled by types.test.ts. A line after `// Refused: TEXT` must fail with TEXT in its message.
import { sql } from "drizzle-orm";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { Kysely } from "kysely";
import type pg from "pg";
import * as v from "valibot";
import { z } from "zod";
import {
  createDuly,
  defineApp,
  defineTask,
  type Duly,
  type DulyFor,
  fromDrizzle,
  fromKysely,
  type TaskEvent,
} from "../../src/index.js";
import { createTestDuly } from "../../src/testing/index.js";

const remind = defineTask({
  payload: z.object({ userId: z.string(), days: z.number().default(3) }),
  run({ payload }, { log }) {
    log(payload.userId.length + payload.days);
    // Refused: 'email' does not exist
    return payload.email;
  },
});
const charge = defineTask({
  payload: v.object({ cents: v.number() }),
  run: ({ payload }) => payload.cents + 1,
});
const plain = (event: TaskEvent<{ plan: string }>) => event.payload.plan;
const digest = defineTask({ run: ({ scheduled }) => scheduled });
const tasks = { remind, charge, plain, digest };
const cadence = { every: "1d" };

const app = defineApp({
  tasks,
  schedules: {
    reminders: { task: "remind" },
    charges: { action: { task: "charge" }, overlap: "QUEUE" },
    plans: { task: "plain", cadence, catchUp: "REPLAY", payload: { plan: "gold" } },
    digest: { task: "digest", cadence, catchUp: "LATEST" },
    hook: { action: { webhook: { url: "https://example.com" } } },
  },
});
const duly = await createDuly({ ...app, run: false });

await duly.enqueue("reminders", { userId: "a" }, { in: "11d", key: "k" });
await duly.enqueueMany("charges", [{ payload: { cents: 1 }, at: new Date() }]);
await duly.enqueue("digest");
await duly.enqueue("hook", { anything: [1] });
// Refused: '"remnders"' is not assignable
await duly.enqueue("remnders", { userId: "a" });
// Refused: '"remind"' is not assignable
await duly.cancel("remind", "k");
// Refused: 'number' is not assignable to type 'string'
await duly.enqueue("reminders", { userId: 1 });
// Refused: Expected 2-3 arguments
await duly.enqueue("reminders");
// Refused: 'euros' does not exist
await duly.enqueueMany("charges", [{ payload: { euros: 1 } }]);
// Refused: 'plan' is missing
await duly.enqueue("plans", {});

// Refused: Did you mean '"remind"'
await createDuly({ tasks, schedules: { a: { task: "remnd" } } });
// Refused: '"charj"' is not assignable
await createDuly({ tasks, schedules: { a: { action: { task: "charj" } } } });
// Refused: 'catchUp' is missing
await createDuly({ tasks, schedules: { a: { task: "digest", cadence: { every: "1d" } } } });
// Refused: 'string' is not assignable to type 'number'
await createDuly({ tasks, schedules: { a: { task: "charge", payload: { cents: "1" } } } });
// Refused: 'payload' is missing
await createDuly({ tasks, schedules: { a: { task: "charge", cadence, catchUp: "REPLAY" } } });
// Refused: 'maxAtempts' does not exist
await createDuly({ tasks, schedules: { a: { task: "digest", maxAtempts: 1 } } });

const inTest = await createTestDuly(app);
// Refused: 'userId' is missing
await inTest.enqueue("reminders", {});
export const typed: DulyFor<typeof app>[] = [duly, inTest];
// Refused: '"other"' is not assignable
await typed[0]?.enqueue("other");

// Without declared schedules, or with task files, any name and payload pass.
export const untyped: Duly[] = [duly, await createDuly({ tasks }), await createDuly()];
await (await createDuly({ tasks })).enqueue("any", { thing: 1 });
await (await createDuly({ tasks: "tasks", schedules: { a: { task: "file" } } })).enqueue("a", 1);
await createDuly({ tasks: { inline: (event, { log }) => log(event.scheduled) } });

declare const [client, kysely, drizzle]: [
  pg.PoolClient,
  Kysely<{ users: { id: string } }>,
  NodePgDatabase,
];
await duly.enqueue("digest", null, { tx: client });
await kysely.transaction().execute((trx) => duly.cancel("digest", "k", { tx: fromKysely(trx) }));
await drizzle.transaction((tx) => duly.cancel("digest", "k", { tx: fromDrizzle(tx, sql) }));
// Refused: 'query'
await kysely.transaction().execute((tx) => duly.cancel("digest", "k", { tx }));
