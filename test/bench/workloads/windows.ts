import assert from "node:assert/strict";
import { withStore } from "../lib/store.js";
import { iso, millisecondsOf, range } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";
import { type Duly, accepted, graphql, openDuly } from "../subjects/duly-library.js";

const MINUTE = 60_000;
const END = Date.UTC(2026, 0, 1);
/** One record a minute, so the last day holds as many in a collection of any size. */
const IN_WINDOW = 1440;
const ROWS_PER_IMPORT = 100_000;
const AT = `at: "${iso(END)}"`;

async function fill({ client }: Duly, size: number) {
  for (let done = 0; done < size; done += ROWS_PER_IMPORT) {
    const rows = range(Math.min(ROWS_PER_IMPORT, size - done), done).map(
      (index) => `${index},${iso(END - (size - index) * MINUTE)},${index % 4 ? "paid" : "open"}`,
    );
    await accepted(
      client.importRecords({ collection: "orders", text: ["id,time,status", ...rows].join("\n") }),
    );
  }
  assert.equal((await client.collection({ name: "orders" }))?.count, size);
  const window = { last: 1, unit: "DAY", includeCurrent: false, timeZone: "UTC" } as const;
  const where = [{ field: "status", op: "EQ", value: "open" } as const];
  await accepted(client.saveFilter({ input: { name: "day", collection: "orders", window } }));
  await accepted(
    client.saveFilter({ input: { name: "open", collection: "orders", window, where } }),
  );
}

async function readPage(duly: Duly, name: string) {
  const query = `{ runFilter(name: "${name}", ${AT}) { ... on LiveRun { records { nodes { key time data } } } } }`;
  assert.equal((await graphql(duly, query)).runFilter.records.nodes.length, 100);
}

async function takeSnapshot(duly: Duly, name: string, count: number) {
  const query = `mutation { takeSnapshot(filter: "${name}", ${AT}) { ... on Snapshot { count } } }`;
  assert.equal((await graphql(duly, query)).takeSnapshot.count, count);
}

const MEASURES: Record<string, (duly: Duly) => Promise<void>> = {
  "A page of 100": (duly) => readPage(duly, "day"),
  "A page of 100, with a condition": (duly) => readPage(duly, "open"),
  "A snapshot": (duly) => takeSnapshot(duly, "day", IN_WINDOW),
  "A snapshot, with a condition": (duly) => takeSnapshot(duly, "open", IN_WINDOW / 4),
};

/** Keeps both open, so that their samples alternate and share the machine's ups and downs. */
function withCollection<Result>(
  url: string | null,
  size: number,
  use: (duly: Duly) => Promise<Result>,
) {
  return withStore(url, async (store) => {
    const duly = await openDuly(store);
    try {
      await fill(duly, size);
      return await use(duly);
    } finally {
      await duly.close();
    }
  });
}

async function compare(url: string | null, sizes: number[], times: number) {
  const [small, large] = sizes.map((size) => `${size.toLocaleString("en-US")} records`);
  const sample = async (pair: Duly[]) => {
    const rows: Row[] = [];
    for (const [name, work] of Object.entries(MEASURES)) {
      const samples: number[][] = [[], []];
      for (const round of range(2 * times)) {
        for (const [index, duly] of pair.entries()) {
          const milliseconds = await millisecondsOf(() => work(duly));
          // The first half warms up.
          if (round >= times) samples[index].push(milliseconds);
        }
      }
      const shared = {
        measure: `${name} (${url ? "PostgreSQL" : "SQLite"})`,
        unit: "ms",
        better: "lower",
      } as const;
      rows.push(
        { ...shared, subject: small, samples: samples[0] },
        { ...shared, subject: large, samples: samples[1], baseline: small, target: "≤ 1.5×" },
      );
    }
    return rows;
  };
  return withCollection(url, sizes[0], (first) =>
    withCollection(url, sizes[1], (second) => sample([first, second])),
  );
}

export default {
  name: "windows",
  title: "Reading a window of 1,440 records, as its collection grows tenfold",
  async run({ postgresUrl, quick }) {
    const sizes = quick ? [5000, 50_000] : [100_000, 1_000_000];
    const rows = await compare(null, sizes, quick ? 10 : 50);
    return postgresUrl ? [...rows, ...(await compare(postgresUrl, sizes, quick ? 10 : 50))] : rows;
  },
} satisfies Workload;
