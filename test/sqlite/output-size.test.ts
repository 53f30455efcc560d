import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { minute, startDuly } from "../support/harness.js";
import { save } from "../support/schedules.js";

const EVENTS = 500;

test.each([400, 1000])("an event with an output of %i bytes takes little more", async (bytes) => {
  const tasks = { work: () => "x".repeat(bytes) };
  const empty = await startDuly({ tasks });
  await save(empty, { action: { task: "work" }, cadence: { every: "1m" }, overlap: "ALLOW" });
  await empty.close();
  const before = statSync(empty.db).size;
  const duly = await startDuly({ tasks, db: empty.db });
  await duly.advance(minute(EVENTS), true);
  await duly.close();
  const each = (statSync(duly.db).size - before) / EVENTS;
  expect(each).toBeGreaterThan(bytes);
  expect(each).toBeLessThan(1.4 * bytes + 300);
});
