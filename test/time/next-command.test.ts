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

test("Quartz's every hour keeps the hour that the clocks repeat", async () => {
  const { stdout } = await runCommand([
    ...["next", "0 0 0/1 * * ?", "--dialect", "quartz", "--time-zone", "America/Denver"],
    ...["--after", "2027-11-07T06:30:00Z", "--count", "3", "--json"],
  ]);
  expect(JSON.parse(stdout).times).toEqual(
    ["07", "08", "09"].map((hour) => `2027-11-07T${hour}:00:00.000Z`),
  );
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

test("a monthly step with closed days and a count needs no cron line", async () => {
  const flags =
    "--start 2027-01-31T08:00:00Z --time-zone Europe/Berlin --after 2027-01-01T00:00:00Z --times 2 --closed sat,Sunday,2027-02-26 --known-through 2027-12-31 --move previous";
  const { stdout } = await runCommand(["next", "--repeat", "1 month", ...flags.split(" ")]);
  expect(stdout.split("\n").slice(1)).toEqual([
    "2027-01-29T08:00:00.000Z  Fri 2027-01-29 09:00:00 +01:00",
    "2027-02-25T08:00:00.000Z  Thu 2027-02-25 09:00:00 +01:00",
    "",
  ]);
});

test("a warning goes to standard error, and --dialect settles it", async () => {
  const args = ["next", "TZ=Asia/Tokyo 0 0 9 ? * 2-6"];
  expect(await runCommand(args)).toEqual({
    status: 0,
    stdout: expect.stringMatching(/Tuesday through Saturday.*09:00:00 \+09:00/s),
    stderr: expect.stringContaining("CRON_DIALECT"),
  });
  expect(await runCommand([...args, "--dialect", "quartz"])).toEqual({
    status: 0,
    stdout: expect.stringContaining("Monday through Friday"),
    stderr: "",
  });
});
