import { afterEach, expect, test } from "vitest";
import { cleanUp, runCommand } from "../support/process.js";

afterEach(cleanUp);

test("--json has the API's fields, with five triggers from now by default", async () => {
  const before = Date.now();
  const { status, stdout } = await runCommand(["next", "@hourly", "--time-zone", "UTC", "--json"]);
  const { times, inWords } = JSON.parse(stdout);
  expect([status, inWords, times.length]).toEqual([0, "Every hour (UTC)", 5]);
  expect(Date.parse(times[0])).toBeGreaterThan(before);
  expect(Date.parse(times[0])).toBeLessThanOrEqual(Date.now() + 3_600_000);
});

test("the host's zone is no default", async () => {
  expect(await runCommand(["next", "@daily"], { env: { TZ: "Europe/Berlin" } })).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("--time-zone is missing"),
  });
});

test.each([
  [["0 0 30 2 *"], "INVALID", "cadence.cron"],
  [["@daily", "--count", "many"], "OUT_OF_RANGE", "count"],
  [["@daily", "--after", "2027-01-01"], "INVALID", "after"],
])("%j is held", async (args, reason, field) => {
  const { status, stdout } = await runCommand(["next", ...args, "--time-zone", "UTC", "--json"]);
  expect(status).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({ held: true, reason, field });
});

test("a line without quotes gets the advice to add them", async () => {
  const { status, stderr } = await runCommand(["next", "0", "9", "*", "*", "*"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("Put the line in quotes")]);
});
