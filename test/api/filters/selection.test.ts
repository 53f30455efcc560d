import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startDuly } from "../../support/harness.js";

const QUERY = `query ($input: SelectionInput!, $path: Path! = REQUIRED) {
  selection(input: $input, path: $path) {
    ... on Selection { liveIds snapshotIds }
    ... on Held { held reason field }
  }
}`;

const cases = JSON.parse(readFileSync(new URL("../../cases/worked.json", import.meta.url), "utf8"));

test.each<any>(cases.filter(({ query }) => query === "selection"))(
  "worked case %#, on the $path path",
  async ({ input, path, expected }) => {
    const duly = await startDuly();
    expect((await duly.graphql(QUERY, { input, path })).selection).toMatchObject(expected);
  },
);

test("includes both ends, and keeps the order of the ids", async () => {
  const duly = await startDuly();
  const records = [3, -1, 0, 2, 1, -2].map((day) => ({ id: `d${day}`, day }));
  const input = { savedDay: 0, executedDay: 2, days: 2, records };
  expect((await duly.graphql(QUERY, { input })).selection).toEqual({
    liveIds: ["d2", "d1"],
    snapshotIds: ["d-1", "d0"],
  });
});

test("holds what is missing, broken or too large", async () => {
  const duly = await startDuly();
  const many = Array.from({ length: 100_001 }, () => ({ id: "A", day: 1 }));
  for (const [change, reason, field] of [
    [{ savedDay: undefined }, "MISSING", "savedDay"],
    [{ records: null }, "MISSING", "records"],
    [{ days: null }, "MISSING", "days"],
    [{ executedDay: 1.5 }, "INVALID", "executedDay"],
    [{ records: [{ id: "A", day: 0.5 }] }, "INVALID", "records.0.day"],
    [{ days: 0 }, "OUT_OF_RANGE", "days"],
    [{ savedDay: 1e300 }, "OUT_OF_RANGE", "savedDay"],
    [{ records: many }, "OUT_OF_RANGE", "records"],
  ] as const) {
    const input = { savedDay: 10, executedDay: 12, records: [], ...change };
    expect((await duly.graphql(QUERY, { input })).selection).toEqual({ held: true, reason, field });
  }
});
