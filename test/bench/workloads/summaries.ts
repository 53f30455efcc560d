import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUp, type Server, runCommand, startServer } from "../../support/process.js";
import { besideLoad } from "../lib/beside.js";
import { databases } from "../lib/contenders.js";
import { commandIn } from "../lib/serve.js";
import { locationOf, type Store, vacuum, withStore } from "../lib/store.js";
import { iso, millisecondsOf, range, repeat } from "../lib/timing.js";
import type { Context, Row, Workload } from "../lib/workload.js";

const START = Date.UTC(2025, 0, 1);
const STEP_MS = 30_000;
const SHOPS = ["Alder", "Birch", "Cedar", "Dogwood", "Elm"];
/** Two days, whatever the size of the collection. */
const SMALL_WINDOW = 5760;

const centsOf = (index: number) => (index * 31) % 50_000;

async function importOrders(
  db: string,
  size: number,
  store: Store,
  { note = "Ring twice", main = commandIn() } = {},
) {
  const file = join(store.folder, "orders.csv");
  appendFileSync(file, "id,placed,shop,amount,note\n");
  for (let from = 0; from < size; from += 100) {
    const rows = range(Math.min(100, size - from), from).map(
      (index) =>
        `order-${index},${iso(START + index * STEP_MS)},${SHOPS[index % 5]},${(centsOf(index) / 100).toFixed(2)},${note}\n`,
    );
    appendFileSync(file, rows.join(""));
  }
  const args = ["import", file, "--collection", "orders", "--db", db];
  const { status, stderr } = await runCommand(args, { main });
  assert.equal(status, 0, stderr);
}

/** Saves a filter on the first `size` records, and returns a function that checks its summary. */
async function summaryOf(server: Server, size: number, where: object[] = []) {
  const name = `first-${size}`;
  const window = { from: iso(START), to: iso(START + size * STEP_MS), timeZone: "Europe/Berlin" };
  const measures = [{ op: "COUNT" }, { op: "SUM", field: "amount" }];
  const summary = { measures, groupBy: ["shop"], every: "DAY" };
  await server.query(
    "mutation ($input: FilterInput!) { saveFilter(input: $input) { __typename } }",
    {
      input: { name, collection: "orders", window, where, summary },
    },
  );
  let cents = 0;
  for (let index = 0; index < size; index++) cents += centsOf(index);
  return async () => {
    const { runFilter } = await server.query(`{ runFilter(name: "${name}", at: "now") {
      ... on LiveRun { summary { ... on Summary { totals rows { from group values } } } } } }`);
    assert.deepEqual(runFilter.summary.totals, [String(size), String(cents / 100)]);
  };
}

async function summaries(context: Context): Promise<Row[]> {
  const rows: Row[] = [];
  let database = "";
  let smallest = "";
  const beside = await besideLoad(context, {
    subject: "A summary by day and shop",
    size: context.quick ? 1_000_000 : 100_000,
    async prepare(db, size, store) {
      const name = store.url ? "PostgreSQL" : "SQLite";
      if (name !== database) [database, smallest] = [name, ""];
      await importOrders(db, size, store);
    },
    async load(server, size) {
      const subject = `${size.toLocaleString("en-US")} records, ${database}`;
      const [whole, small] = [await summaryOf(server, size), await summaryOf(server, SMALL_WINDOW)];
      const rates = await repeat(3, async () => (1000 * size) / (await millisecondsOf(whole)));
      const times = await repeat(15, () => millisecondsOf(small));
      rows.push(
        {
          measure: "Summary",
          subject,
          unit: "records/s",
          better: "higher",
          samples: rates,
          target: "≥ 300000 records/s",
        },
        {
          measure: "Summary of two days",
          subject,
          unit: "ms",
          better: "lower",
          samples: times,
          ...(smallest && { baseline: smallest, target: "≤ 1.5×" }),
        },
      );
      smallest ||= subject;
    },
  });
  const memory = (row: Row) => (row.unit === "MB" ? { ...row, target: "< 300 MB" } : row);
  return [...rows, ...beside.map(memory)];
}

/** Each release imports the records itself, and reads them with a text and a numeric condition. */
async function againstEarlier(context: Context): Promise<Row[]> {
  const { earlier, quick } = context;
  if (!earlier) return [];
  const size = quick ? 20_000 : 300_000;
  const where = [
    { field: "note", op: "EQ", value: "Ring twice" },
    { field: "amount", op: "GTE", value: 0 },
  ];
  const ratesOf = (url: string | null, main: string) =>
    withStore(url, async (store) => {
      await importOrders(locationOf(store), size, store, { main });
      await vacuum(store);
      const server = await startServer(["--db", locationOf(store)], { main });
      try {
        const summarize = await summaryOf(server, size, where);
        await summarize();
        return await repeat(5, async () => (1000 * size) / (await millisecondsOf(summarize)));
      } finally {
        await cleanUp();
      }
    });
  const row = { measure: "Summary with conditions", unit: "records/s", better: "higher" } as const;
  const rows: Row[] = [];
  for (const { name, url } of databases(context)) {
    const baseline = `${name}, ${earlier.label}`;
    const samples = await ratesOf(url, commandIn());
    rows.push(
      { ...row, subject: name, samples, baseline, target: "≥ 0.8×" },
      { ...row, subject: baseline, samples: await ratesOf(url, commandIn(earlier.root)) },
    );
  }
  return rows;
}

const aliases = (count: number, field: string) =>
  `{ ${range(count)
    .map((index) => `a${index}: ${field}`)
    .join(" ")} }`;

function manyCounts(context: Context): Promise<Row[]> {
  return besideLoad(context, {
    subject: "50 counts with a condition at once",
    size: 10_000,
    prepare: importOrders,
    async load(server, size) {
      await server.query(`mutation { saveFilter(input: { name: "all", collection: "orders"
        window: { from: "2025-01-01", to: "2026-12-31", timeZone: "UTC" }
        where: [{ field: "note", op: CONTAINS, value: "twice" }] }) { __typename } }`);
      const runs = await server.query(
        aliases(50, 'runFilter(name: "all", at: "now") { ... on LiveRun { count } }'),
      );
      assert.deepEqual(Object.values(runs), Array(50).fill({ count: size }));
    },
  });
}

function largeRecords(context: Context): Promise<Row[]> {
  return besideLoad(context, {
    subject: "20 pages of the keys of 250 KB records, then deleting them",
    size: 1000,
    tenTimes: false,
    prepare: (db, size, store) => importOrders(db, size, store, { note: "x".repeat(250_000) }),
    async load(server, size) {
      const pages = await server.query(
        aliases(20, 'collection(name: "orders") { records(first: 1000) { nodes { key } } }'),
      );
      const keys = pages.a19.records.nodes.map(({ key }) => key);
      const { deleteRecords } = await server.query(
        'mutation ($keys: [String!]!) { deleteRecords(collection: "orders", keys: $keys) { ... on RecordChanges { deleted } } }',
        { keys },
      );
      assert.equal(deleteRecords.deleted, size);
    },
  });
}

export default {
  name: "summaries",
  title: "Summaries and other long reads of records, beside a one-second schedule",
  async run(context) {
    const rows = [
      ...(await summaries(context)),
      ...(await againstEarlier(context)),
      ...(await manyCounts(context)),
      ...(await largeRecords(context)),
    ];
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
