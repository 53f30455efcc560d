import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Kind, parse } from "graphql";
import { afterEach, expect, test } from "vitest";
import { readExamples } from "../../src/server/playground.js";
import { JSON_TYPE } from "../server/support.js";
import { cleanUp, startServer } from "../support/process.js";

afterEach(cleanUp);

const worked = JSON.parse(readFileSync("test/cases/worked.json", "utf8"));
const HELD = "... on Held { held }";
const DRY_RUNS = {
  catchUp: ["CatchUpInput", "... on CatchUpPlan { events { scheduled actual } skipped }"],
  selection: ["SelectionInput", "... on Selection { liveIds snapshotIds }"],
  retention: ["RetentionInput", "... on RetentionReport { cycles retainedBytes withinAllowance }"],
};

test.each(["UTC", "America/St_Johns", "Pacific/Kiritimati"])(
  "the worked cases come back as written, with the host in %s",
  async (TZ) => {
    const server = await startServer(["--db", ":memory:"], { env: { TZ } });
    expect(worked).toHaveLength(13);
    for (const { query, path, input, expected } of worked) {
      const [type, fields] = DRY_RUNS[query];
      const data = await server.query(
        `query ($input: ${type}!, $path: Path!) { ${query}(input: $input, path: $path) { ${fields} ${HELD} } }`,
        { input, path },
      );
      expect(data[query]).toEqual(expected);
    }
  },
);

test("every playground tab runs as it is, on the real clock", async () => {
  const server = await startServer(["--tasks", resolve("docs/examples/tasks")]);
  const results: Record<string, any> = {};
  for (const { query } of await readExamples()) {
    for (const definition of parse(query).definitions) {
      if (definition.kind !== Kind.OPERATION_DEFINITION) continue;
      const operationName = definition.name!.value;
      const body = JSON.stringify({ query, operationName });
      const init = { method: "POST", headers: JSON_TYPE, body };
      const { data, errors } = await (await fetch(`${server.url}/graphql`, init)).json();
      expect([operationName, errors]).toEqual([operationName, undefined]);
      for (const [field, result] of Object.entries<any>(data)) {
        expect([field, Boolean(result.reason)]).toEqual([
          field,
          /held/i.test(operationName + field),
        ]);
      }
      results[operationName] ??= data;
      // Long enough to miss a trigger.
      if (operationName === "Pause") await sleep(2100);
    }
  }

  const { DryRuns, Resume, Ledger } = results;
  for (const name of Object.keys(DRY_RUNS)) {
    expect(DryRuns[name]).not.toEqual(DryRuns[`${name}Faulty`]);
  }
  expect(Resume.resumeSchedule.replayed).toBeGreaterThan(0);
  expect(Ledger.schedule.triggers.nodes.map(({ outcome }) => outcome)).toContain("REPLAYED");
});
