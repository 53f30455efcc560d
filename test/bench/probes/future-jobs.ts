import { readFileSync } from "node:fs";
import { query, type Store, vacuum, withStore } from "../lib/store.js";
import { range, repeat, sleep, until } from "../lib/timing.js";
import { openDulyJobs } from "../subjects/job-queues.js";

interface Options {
  url: string | null;
  futureJobs: number;
  idleMs: number;
}

/** The processor time so far of this process and, where it runs on this machine, of PostgreSQL's backends. */
async function processorMs(store: Store) {
  const { user, system } = process.cpuUsage();
  const others =
    "select pid from pg_stat_activity where usename = current_user and pid <> pg_backend_pid()";
  const isLocal = store.url !== null && !process.env.DATABASE_URL && process.platform === "linux";
  const backends = isLocal ? await query(store, others) : [];
  const nanoseconds = ({ pid }) => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"));
  return new Map<unknown, number>([
    ["own", (user + system) / 1000],
    ...backends.map((backend) => [backend.pid, nanoseconds(backend) / 1e6] as const),
  ]);
}

export default function run({ url, futureJobs, idleMs }: Options) {
  return withStore(url, async (store) => {
    const web = await openDulyJobs(store);
    for (let stored = 0; stored < futureJobs; stored += 10_000) {
      const jobs = range(10_000, stored).map((tag) => ({
        payload: { tag },
        key: `later/${tag}`,
        in: "30d",
      }));
      await web.enqueueMany("bench", jobs);
    }
    await web.close();
    await vacuum(store);

    const startedAt = new Map<string, number>();
    const worker = await openDulyJobs(store, (tag) => void startedAt.set(tag, performance.now()));
    const startMs: number[] = [];
    for (const tag of range(40).map(String)) {
      const enqueuedAt = performance.now();
      await worker.enqueue("bench", { tag });
      await sleep(30);
      await until("the job", () => startedAt.has(tag));
      startMs.push(startedAt.get(tag)! - enqueuedAt);
    }

    globalThis.gc!();
    await sleep(1000);
    const idle = await repeat(3, async () => {
      const before = await processorMs(store);
      await sleep(idleMs);
      const after = await processorMs(store);
      const usedMs = [...after].reduce((sum, [id, ms]) => sum + ms - (before.get(id) ?? 0), 0);
      return (usedMs * 1000) / idleMs;
    });
    await worker.close();
    return { startMs: startMs.slice(10), idle };
  });
}
