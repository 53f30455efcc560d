import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import { databases } from "../lib/contenders.js";
import { commandIn, serve } from "../lib/serve.js";
import { count, locationOf, type Store, withStore } from "../lib/store.js";
import { sleep } from "../lib/timing.js";
import type { Release, Row, Workload } from "../lib/workload.js";

const REPORT_PEAK = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;
/** Each fires every second, a tenth of a second after the one before, so that no stall goes unseen. */
const SCHEDULES = 10;

const MEASURES = {
  rate: { measure: "Import", unit: "rows/s", better: "higher" },
  peak: { measure: "Peak memory", unit: "MB", better: "lower", target: "< 300 MB" },
  delay: { measure: "Worst trigger delay", unit: "ms", better: "lower", target: "≤ 250 ms" },
  again: { measure: "Unchanged re-import", unit: "rows/s", better: "higher" },
  versions: { measure: "Versions stored by it", unit: "rows", better: "lower", target: "≤ 0 rows" },
} as const;

function order(index: number, place = index) {
  return {
    id: `order-${index}`,
    placed: new Date(Date.UTC(2025, 0, 1) + place * 30_000).toISOString(),
    customer: `Customer ${(index * 7919) % 10_007}`,
    amount: ((index * 31) % 50_000) / 100,
    status: index % 9 === 0 ? "refunded" : "paid",
    note: "Ring twice, then wait",
  };
}

const csv = (placeOf: (index: number) => number) => ({
  start: `${Object.keys(order(0)).join()}\n`,
  row: (index: number) =>
    `${JSON.stringify(Object.values(order(index, placeOf(index)))).slice(1, -1)}\n`,
  end: "",
});

const FORMATS = {
  CSV: csv((index) => index),
  // Each run of about 126 rows goes through the whole year, as in a file that is sorted by customer.
  "CSV scattered in time": csv((index) => (index * 7919) % 1_000_003),
  "one JSON array": {
    start: "[",
    row: (index: number) => (index === 0 ? "" : ",") + JSON.stringify(order(index)),
    end: "]",
  },
};
type Format = (typeof FORMATS)["CSV"];

function writeOrders(file: string, format: Format, rows: number) {
  appendFileSync(file, format.start);
  for (let from = 0; from < rows; from += 10_000) {
    const length = Math.min(10_000, rows - from);
    appendFileSync(file, Array.from({ length }, (_, at) => format.row(from + at)).join(""));
  }
  appendFileSync(file, format.end);
}

/** The whole command, from the start of its process. */
async function timeImport(store: Store, file: string, root?: string) {
  const command = ["import", file, "--collection", "orders", "--db", locationOf(store), "--json"];
  const args = ["--import", REPORT_PEAK, commandIn(root), ...command];
  const started = performance.now();
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args);
  const seconds = (performance.now() - started) / 1000;
  const peak = (Number(stderr) * 1024) / 1e6;
  assert.ok(peak > 0, stderr);
  return { changes: JSON.parse(stdout), seconds, peak };
}

async function countVersions(store: Store): Promise<number> {
  if (store.url) return count(store, `(*) from ${store.schema}.record_versions`);
  const database = new Sqlite(locationOf(store));
  const versions = database.prepare("select count(*) from record_versions").pluck().get();
  database.close();
  return Number(versions);
}

async function ask(origin: string, query: string, variables = {}) {
  const response = await fetch(`${origin}/graphql`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = await response.json();
  assert.equal(errors, undefined);
  return data;
}

async function startTicking(origin: string) {
  const save = "mutation ($input: ScheduleInput!) { saveSchedule(input: $input) { __typename } }";
  for (let index = 0; index < SCHEDULES; index++) {
    const cadence = { every: "1s", start: new Date((index * 1000) / SCHEDULES).toISOString() };
    const input = { name: `tick-${index}`, cadence, catchUp: "REPLAY" };
    assert.equal((await ask(origin, save, { input })).saveSchedule.__typename, "Schedule");
  }
  await sleep(1000);
}

async function worstDelay(origin: string, from: Date, to: Date) {
  const page = `query ($where: EventWhere, $after: String) {
    events(where: $where, first: 1000, after: $after) {
      nodes { scheduled actual }
      pageInfo { hasNextPage endCursor }
    }
  }`;
  const delays: number[] = [];
  for (let after = null, hasMore = true; hasMore;) {
    const { events } = await ask(origin, page, { where: { from, to }, after });
    for (const { scheduled, actual } of events.nodes) {
      delays.push(Date.parse(actual) - Date.parse(scheduled));
    }
    ({ endCursor: after, hasNextPage: hasMore } = events.pageInfo);
  }
  const due = Math.floor(((to.getTime() - from.getTime()) * SCHEDULES) / 1000);
  assert.ok(delays.filter(Number.isFinite).length >= due, "Some triggers never started.");
  return Math.max(...delays);
}

/** A first import, beside a server of the same release. */
async function measure(store: Store, file: string, rows: number, root?: string) {
  const server = await serve(store, root);
  try {
    await startTicking(server.origin);
    const from = new Date();
    const { changes, seconds, peak } = await timeImport(store, file, root);
    const to = new Date();
    assert.deepEqual([changes.added, await countVersions(store)], [rows, rows]);
    // The last trigger may have only just come due.
    await sleep(100);
    return { rate: rows / seconds, peak, delay: await worstDelay(server.origin, from, to) };
  } finally {
    await server.stop();
  }
}

async function measureAgain(store: Store, file: string, rows: number) {
  const { changes, seconds } = await timeImport(store, file);
  assert.equal(changes.unchanged, rows);
  return { again: rows / seconds, versions: (await countVersions(store)) - rows };
}

type Sample = Partial<Record<keyof typeof MEASURES, number>>;
type Samples = { subject: string; samples: Sample[]; baseline?: string };

/** This release and the earlier one, in turns. */
async function compare(
  url: string | null,
  file: string,
  rows: number,
  subject: string,
  earlier: Release | null,
) {
  const own: Samples = { subject, samples: [] };
  const other: Samples = { subject: `${subject}, ${earlier?.label}`, samples: [] };
  for (let turn = 0; turn < 2; turn++) {
    own.samples.push(
      await withStore(url, async (store) => ({
        ...(await measure(store, file, rows)),
        ...(turn === 0 && (await measureAgain(store, file, rows))),
      })),
    );
    if (!earlier) continue;
    const { rate } = await withStore(url, (store) => measure(store, file, rows, earlier.root));
    other.samples.push({ rate });
  }
  return earlier ? [{ ...own, baseline: other.subject }, other] : [own];
}

export default {
  name: "import",
  title: "duly import of six columns, beside a running server",
  async run(context) {
    const sizes = context.quick ? [20_000] : [100_000, 1_000_000];
    const results: Samples[] = [];
    for (const [kind, format] of Object.entries(FORMATS)) {
      for (const rows of sizes) {
        await withStore(null, async ({ folder }) => {
          const file = join(folder, "orders");
          writeOrders(file, format, rows);
          for (const { name, url } of databases(context)) {
            const subject = `${name}, ${kind}, ${rows.toLocaleString("en-US")} rows`;
            if (rows === sizes[0])
              results.push(...(await compare(url, file, rows, subject, context.earlier)));
            else
              results.push({
                subject,
                samples: [await withStore(url, (store) => measure(store, file, rows))],
              });
          }
        });
      }
    }
    return Object.entries(MEASURES).flatMap(([key, row]) =>
      results.flatMap(({ subject, samples, baseline }): Row[] => {
        const values = samples.flatMap((sample) => sample[key] ?? []);
        const comparison = key === "rate" && baseline && { baseline, target: "≥ 0.8×" };
        return values.length > 0 ? [{ ...row, subject, samples: values, ...comparison }] : [];
      }),
    );
  },
} satisfies Workload;
