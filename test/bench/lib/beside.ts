// How a load disturbs the rest of a server: a one-second schedule runs beside it, and its webhook
// reaches a receiver in this process, which notes how late each one is.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { cleanUp, type Server, startServer } from "../../support/process.js";
import { locationOf, type Store, vacuum, withStore } from "./store.js";
import { range, sleep, until } from "./timing.js";
import type { Context, Row } from "./workload.js";

export interface Load {
  subject: string;
  /** It is run at this size and at ten times it. `--quick` runs a hundredth of it alone. */
  size: number;
  /** False where the machine has no room for ten times the size. */
  tenTimes?: boolean;
  /** More flags for `duly serve`. */
  args?: string[];
  /** The target for the one-second schedule. Default 250. */
  lateMs?: number;
  /** The target for peak memory. Default 400. */
  megabytes?: number;
  /** Fills the database before the server that is measured starts. */
  prepare?(db: string, size: number, store: Store): Promise<unknown>;
  /** Throws unless the work was done, or refused as it should be. */
  load(server: Server, size: number): Promise<unknown>;
}

/** Lateness and peak memory, for each database and size. */
export async function besideLoad({ postgresUrl, quick }: Context, load: Load): Promise<Row[]> {
  const full = load.tenTimes === false ? [load.size] : [load.size, 10 * load.size];
  const rows: Row[] = [];
  for (const url of postgresUrl ? [null, postgresUrl] : [null]) {
    for (const size of quick ? [Math.ceil(load.size / 100)] : full) {
      const { lateMs, megabytes } = await withStore(url, (store) => measure(store, load, size));
      const subject = `${load.subject}, ${size.toLocaleString("en-US")}, ${url ? "PostgreSQL" : "SQLite"}`;
      const row = { subject, better: "lower" } as const;
      rows.push(
        {
          ...row,
          measure: "Longest delay beside it",
          unit: "ms",
          samples: [lateMs],
          target: `≤ ${load.lateMs ?? 250} ms`,
        },
        {
          ...row,
          measure: "Peak memory",
          unit: "MB",
          samples: [megabytes],
          target: `< ${load.megabytes ?? 400} MB`,
        },
      );
    }
  }
  return rows.sort((a, b) => a.measure.localeCompare(b.measure));
}

async function measure(store: Store, { args = [], ...steps }: Load, size: number) {
  const arrivals = new Map<number, number>();
  const receiver = createServer(async (request, response) => {
    const arrivedAt = Date.now();
    const { data } = (await json(request)) as any;
    if (!arrivals.has(Date.parse(data.scheduled)))
      arrivals.set(Date.parse(data.scheduled), arrivedAt);
    response.end();
  }).listen(0, "127.0.0.1");
  try {
    await once(receiver, "listening");
    await steps.prepare?.(locationOf(store), size, store);
    if (steps.prepare) await vacuum(store);
    const server = await startServer(["--db", locationOf(store), ...args]);
    const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
    const { saveSchedule } = await server.query(
      "mutation ($input: ScheduleInput!) { saveSchedule(input: $input) { __typename } }",
      {
        input: {
          name: "~beside",
          cadence: { every: "1s" },
          catchUp: "REPLAY",
          overlap: "ALLOW",
          action: { webhook: { url } },
        },
      },
    );
    assert.equal(saveSchedule.__typename, "Schedule");
    // The first webhook also loads the HTTP client.
    await until("the first webhook", () => arrivals.size > 0, 20);
    const [first] = arrivals.keys();
    // The load begins just before a trigger, so that even a short block is met.
    await sleep((((first - 50 - Date.now()) % 1000) + 1000) % 1000);
    const startedAt = Date.now();
    await steps.load(server, size);
    const due = range(Math.ceil((Date.now() - first) / 1000), 1)
      .map((second) => first + 1000 * second)
      .filter((time) => time >= startedAt);
    await until("every webhook", () => due.every((time) => arrivals.has(time)), 20);
    const lateMs = Math.max(0, ...due.map((time) => arrivals.get(time)! - time));
    return { lateMs, megabytes: await peakMegabytes(server) };
  } finally {
    await cleanUp();
    receiver.close();
  }
}

/** Only Linux keeps the peak. Elsewhere this is the size at the moment. */
export async function peakMegabytes({ child, url }: Server) {
  const status = `/proc/${child.pid}/status`;
  if (existsSync(status)) {
    return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))![1]) * 1024) / 1e6;
  }
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)![1]) / 1e6;
}
