import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { measure } from "./support.js";

/** The retention benchmark runs the same task for 1,000. */
const CYCLES = 150;

test("Duly's own planner and dispatcher keep nothing per cycle", { timeout: 130_000 }, async () => {
  // The least that a cycle can keep is an eight-byte slot.
  const check = { cycles: CYCLES, allowedBytes: 8 * CYCLES - 1 };
  const report = await measure(packageFile("test/retention/own-scheduler.task.mjs"), check);
  expect(report).toMatchObject({ withinAllowance: true });
});
