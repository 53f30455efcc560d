import { expect, onTestFinished } from "vitest";
import { Database } from "../../../src/db/database.js";
import { TRUSTED } from "../../../src/access/caller.js";
import { Filters } from "../../../src/filters/api.js";
import { filterDependents } from "../../../src/filters/dependents.js";
import { Records } from "../../../src/records/api.js";
import { SLICE_ROWS } from "../../../src/records/slice-sizes.js";
import type { Tables } from "../../../src/records/tables.js";
import { TIMING, type Timing } from "../../../src/records/environment.js";
import { wakeReports } from "../../../src/scheduler/store/data-waits.js";
import { findAnchored } from "../../../src/scheduler/store/inputs.js";
import { silentLogger } from "../../../src/base/logger.js";
import { TABLE_SETS } from "../../../src/app/migrations.js";
import { ManualClock } from "../../../src/time/clock.js";
import { START, ok, type startDuly } from "../../support/harness.js";

export type Duly = Awaited<ReturnType<typeof startDuly>>;

/** The rows that an import writes at a time. */
export const STEP = SLICE_ROWS;
export const LONG_IMPORT = 2 * STEP + 500;

export const LAST_7_DAYS = { last: 7, unit: "DAY", includeCurrent: true, timeZone: "UTC" } as const;
export const ALL_OF_2026 = { from: "2026-01-01", to: "2026-12-31", timeZone: "UTC" };

/** Noon UTC on that day of March 2026. */
export function march(day: number) {
  return new Date(Date.UTC(2026, 2, day, 12)).toISOString();
}

export function numbered(count: number, data: (index: number) => object = (n) => ({ n })) {
  return Array.from({ length: count }, (_, index) => ({
    key: `k${String(index).padStart(6, "0")}`,
    time: new Date(Date.parse(march(5)) + index * 1000).toISOString(),
    data: data(index),
  }));
}

export async function save(duly: Duly, records: any[], collection = "orders") {
  return ok(await duly.client.saveRecords({ collection, records }));
}

export async function saveFilter(duly: Duly, changes: object = {}) {
  const input = { name: "week", collection: "orders", window: LAST_7_DAYS, ...changes };
  return ok(await duly.client.saveFilter({ input }));
}

export async function snap(duly: Duly, at: string, filter = "week") {
  return ok(await duly.client.takeSnapshot({ filter, at }));
}

export const keysOf = (records: { key: string }[]) => records.map(({ key }) => key);

const RECORD = "key time data";

/** Follows a list to its end. `path` leads from the root to the list, and `$after` is filled in. */
export async function readAll(duly: Duly, path: string[], first = 1000, fields = RECORD) {
  const list = `${path.at(-1)}(first: ${first}, after: $after) {
    totalCount nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;
  const selection = path.slice(0, -1).reduceRight((inner, outer) => `${outer} { ${inner} }`, list);
  const nodes: any[] = [];
  for (let after = null; ;) {
    let page = await duly.graphql(`query ($after: String) { ${selection} }`, { after });
    while (!("pageInfo" in page)) page = Object.values(page)[0];
    nodes.push(...page.nodes);
    after = page.pageInfo.endCursor;
    if (page.pageInfo.hasNextPage) continue;
    if (page.totalCount === nodes.length) return nodes;
    throw new Error(`totalCount is ${page.totalCount}, but the pages held ${nodes.length}`);
  }
}

export const inRun = (at: string, name = "week") => [
  `runFilter(name: "${name}", at: "${at}")`,
  "... on LiveRun",
];
export const inSnapshot = (id: string) => [`snapshot(id: "${id}")`];

export const live = (duly: Duly, at: string, first?: number) =>
  readAll(duly, [...inRun(at), "records"], first);
export const frozen = (duly: Duly, id: string, first?: number) =>
  readAll(duly, [...inSnapshot(id), "records"], first);
export const stored = (duly: Duly, name = "orders") =>
  readAll(duly, [`collection(name: "${name}")`, "records"]);

export async function diff(duly: Duly, path: string[], since: string, first?: number) {
  const within = [...path, `diff(since: "${since}")`, "... on Diff"];
  return {
    entered: await readAll(duly, [...within, "entered"], first),
    left: await readAll(duly, [...within, "left"], first),
    changed: await readAll(
      duly,
      [...within, "changed"],
      first,
      `before { ${RECORD} } after { ${RECORD} }`,
    ),
  };
}

/** The store on a connection of its own, as `duly import` has it beside a server. */
export async function openStore(
  location: string,
  timing: Partial<Timing> = {},
  trustsClock = async () => true,
) {
  const db = await Database.open(location, TABLE_SETS);
  const clock = new ManualClock(Date.parse(START));
  const records = new Records({
    db,
    clock,
    log: silentLogger,
    dependents: filterDependents({ wakeReports, findAnchored }),
    trustsClock,
    timing: { ...TIMING, ...timing },
  });
  const filters = new Filters({ db, clock, records, isFilterScheduled: async () => false });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= records.close().then(() => db.close()));
  onTestFinished(close);
  const tables = db.read.on<Tables>();
  return {
    db,
    clock,
    records,
    filters,
    close,
    versions: () =>
      tables.selectFrom("record_versions").selectAll().orderBy("key").orderBy("born").execute(),
    collections: () => tables.selectFrom("collections").selectAll().execute(),
    /** Sweeps as if every grace had passed. */
    async sweep() {
      for (let round = 0; round < 2; round++) {
        await db.write((tx) =>
          tx
            .on<Tables>()
            .updateTable("collections")
            .set({ sweep_at: 0 })
            .where("sweep_at", "is not", null)
            .execute(),
        );
        await records.tick();
      }
    },
  };
}

/** An import that has written all of `records` but the last slice, and waits to be told to end. */
export async function stalledImport(
  store: Awaited<ReturnType<typeof openStore>>,
  records: any[],
  collection = "orders",
) {
  let finish!: () => void;
  let reached!: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const stalled = new Promise<void>((resolve) => (reached = resolve));
  async function* slices() {
    yield records.map(({ key, time, data }, index) => ({
      key,
      time: Date.parse(time),
      dateOnly: false,
      data: JSON.stringify(data),
      line: index + 2,
    }));
    reached();
    await finished;
  }
  const before = (await store.versions()).length;
  const result = store.records.importRecords(TRUSTED, collection, slices());
  await stalled;
  const written = async () => (await store.versions()).length - before;
  await expect.poll(written, { timeout: 30_000 }).toBe(2 * STEP);
  return { finish: () => (finish(), result) };
}

/** Records on 9 March, keyed from 0, with these values as `amount`. */
export const amounts = (...values: unknown[]) =>
  values.map((amount, index) => ({ key: String(index), time: march(9), data: { amount } }));

export const SUM = { measures: [{ op: "SUM", field: "amount" }] } as const;

/** The run of the filter `week` on 10 March, or its Held. */
export function run(duly: Duly, variables: object = {}): Promise<any> {
  return duly.client.runFilter({ name: "week", at: march(10), ...variables });
}

export async function summaryOf(duly: Duly, of: object | null, variables: object = {}) {
  return ok(await run(duly, { withSummary: true, of, ...variables })).summary;
}

/** Leaves the collections and snapshots as release 0.1.0 would have written them. */
export function asFirstRelease({ db }: Awaited<ReturnType<typeof openStore>>) {
  return db.write(async (tx) => {
    const tables = tx.on<any>();
    await tables.updateTable("collections").set({ fields: null, fields_revision: null }).execute();
    await tables.updateTable("snapshots").set({ marks: null, warnings: null }).execute();
  });
}
