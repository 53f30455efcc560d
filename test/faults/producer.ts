import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { silentLogger } from "../../src/base/logger.js";
import { createDuly, type Duly, HeldError } from "../../src/index.js";
import { query } from "../support/postgres-cluster.js";
import type { Delivery } from "./evidence.js";
import { type Random, randomFrom } from "./random.js";

const SCHEDULE = "jobs";
const ENDINGS = ["commit", "commit", "rollback", "kill"] as const;

/**
 * An application that enqueues jobs in its own transactions, which commit, roll back or lose their
 * connection. Each also writes its job's id to a table, which thereby says what really committed.
 */
export class Producer {
  readonly endings = { commit: 0, rollback: 0, kill: 0, fault: 0 };
  private readonly random: Random;
  private readonly refusals: string[] = [];
  private duly!: Duly;

  constructor(
    seed: string,
    private readonly db: string,
  ) {
    this.random = randomFrom(seed, "producer");
  }

  async start(receiverUrl: string) {
    await query(this.db, "create table orders (job text primary key)");
    const schedules = {
      [SCHEDULE]: { action: { webhook: { url: receiverUrl } }, retryDelay: "1s", maxAttempts: 100 },
    };
    this.duly = await createDuly({ db: this.db, schedules, run: false, log: silentLogger });
  }

  async produce(calm: AbortSignal) {
    for (let order = 0; !calm.aborted; order++) {
      const ending = this.random.pick(ENDINGS);
      try {
        await this.transact(order, ending);
        this.endings[ending]++;
      } catch (error) {
        if (error instanceof HeldError) this.refusals.push(error.message);
        this.endings.fault++;
      }
      await sleep(this.random.between(0, 200));
    }
  }

  /** Ends the schedule, so that the trial can come to rest. The database may only just be back. */
  async windDown() {
    const end = () => this.duly.client.endSchedule({ name: SCHEDULE, cancelPending: false });
    for (let tries = 0; tries < 30; tries++, await sleep(1000))
      if (await end().catch(() => null)) return;
  }

  /** Each committed job must have run, and no other. */
  async check(deliveries: Delivery[]) {
    const committed = new Set(
      (await query(this.db, "select job from orders")).map(({ job }) => job),
    );
    const ran = new Set(
      deliveries.filter(({ schedule }) => schedule === SCHEDULE).map(({ id }) => id),
    );
    const lacking = (rule: string, ids: Set<string>, others: Set<string>) =>
      [...ids].filter((id) => !others.has(id)).map((detail) => ({ rule, detail }));
    return [
      ...this.refusals.map((detail) => ({ rule: "an open transaction takes a job", detail })),
      ...lacking("a committed job runs", committed, ran),
      ...lacking("only a committed job runs", ran, committed),
    ];
  }

  async close() {
    await this.duly?.close();
  }

  private async transact(order: number, ending: (typeof ENDINGS)[number]) {
    const tx = new pg.Client({
      connectionString: this.db,
      connectionTimeoutMillis: 5000,
      query_timeout: 5000,
    });
    tx.on("error", () => {});
    try {
      await tx.connect();
      await tx.query("begin");
      const key = this.random.chance(0.5) ? `order/${order}` : undefined;
      const delay = this.random.chance(0.5) ? "1s" : undefined;
      const { id } = await this.duly.enqueue(SCHEDULE, { order }, { key, in: delay, tx });
      // A cancel that is never committed must lose no job.
      if (ending !== "commit") await this.duly.cancel(SCHEDULE, `order/${order - 1}`, { tx });
      await tx.query("insert into orders values ($1)", [id]);
      await sleep(this.random.between(0, this.random.chance(0.05) ? 3000 : 50));
      if (ending !== "kill") await tx.query(ending);
    } finally {
      tx.connection.stream.destroy();
    }
  }
}
