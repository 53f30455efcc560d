import assert from "node:assert/strict";
import { connect, count, withStore } from "../lib/store.js";
import { median, perSecond, range, sleep, until } from "../lib/timing.js";
import { JOB_QUEUES } from "../subjects/job-queues.js";

interface Options {
  subject: string;
  url: string;
  measure: "single" | "batch" | "latency";
  /** How many transactions to time. A fifth as many go before them, to warm up. */
  transactions: number;
}

const BATCH = 1000;

export default function run({ subject, url, measure, transactions }: Options) {
  return withStore(url, async (store) => {
    const startedAt = new Map<string, number>();
    const handle = (tag: string) => void startedAt.set(tag, performance.now());
    const queue = await JOB_QUEUES[subject](store, measure === "latency" ? handle : undefined);
    const tx = await connect(store);
    const size = measure === "batch" ? BATCH : 1;
    const waits: number[] = [];
    let jobs = 0;

    async function transact() {
      const tags = range(size).map(() => String(jobs++));
      await tx.query("begin");
      await (size > 1 ? queue.enqueueMany(tx, tags) : queue.enqueue(tx, tags[0]));
      const committingAt = performance.now();
      await tx.query("commit");
      if (measure !== "latency") return;
      await sleep(50);
      await until("the job", () => startedAt.has(tags[0]));
      waits.push(startedAt.get(tags[0])! - committingAt);
    }
    const transactMany = async (times: number) => {
      for (let done = 0; done < times; done++) await transact();
    };

    await transactMany(transactions / 5);
    const rate = await perSecond(transactions * size, () => transactMany(transactions));
    if (measure !== "latency") assert.equal(await count(store, `(*) from ${queue.stored}`), jobs);
    await Promise.all([tx.end(), queue.close()]);
    return [measure === "latency" ? median(waits.slice(-transactions)) : rate];
  });
}
