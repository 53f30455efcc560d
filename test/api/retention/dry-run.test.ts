import { expect, test } from "vitest";
import worked from "../../cases/worked.json" with { type: "json" };
import { ok, startDuly } from "../../support/harness.js";

test("the worked cases come back as written", async () => {
  const { graphql } = await startDuly();
  const cases = worked.filter(({ query }) => query === "retention");
  expect(cases).toHaveLength(4);
  for (const { input, path, expected } of cases) {
    const { retention } = await graphql(
      `
        query ($input: RetentionInput!, $path: Path!) {
          retention(input: $input, path: $path) {
            ... on RetentionReport {
              cycles
              retainedBytes
              withinAllowance
            }
            ... on Held {
              held
            }
          }
        }
      `,
      { input, path },
    );
    expect(retention).toEqual(expected);
  }
});

test("the limits themselves pass, and nothing is stored", async () => {
  const { client } = await startDuly();
  const input = { cycles: 100, bytesPerCycle: 100, allowedBytes: 10_000 };
  expect(ok(await client.retention({ input, path: "FAULTY" }))).toMatchObject({
    id: null,
    measure: "LISTED_BUFFERS",
    retainedBytes: 10_000,
    withinAllowance: true,
    retainers: [],
  });
  expect((await client.retentionReports({})).nodes).toEqual([]);
});

test("a number that is missing, broken, negative or too large is held", async () => {
  const { client } = await startDuly();
  const good = { cycles: 100, bytesPerCycle: 100, allowedBytes: 10_000 };
  for (const [field, most] of Object.entries(good)) {
    const wrong = [
      [null, "MISSING"],
      [0.5, "INVALID"],
      [-1, "OUT_OF_RANGE"],
      [most + 1, "OUT_OF_RANGE"],
    ];
    for (const [value, reason] of wrong) {
      expect(await client.retention({ input: { ...good, [field]: value } })).toMatchObject({
        reason,
        field,
      });
    }
  }
});
