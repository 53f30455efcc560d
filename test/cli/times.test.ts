// The operator's commands at a terminal: narrow tables, local times, times in flags, and dry runs.
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { type Client, createClient } from "../../src/client/index.js";
import { ok } from "../support/harness.js";
import { cleanUp, startServer } from "../support/process.js";
import { duly, scriptsFolder } from "./support.js";

const BERLIN = { TZ: "Europe/Berlin" };
let url: string;
let client: Client;

// "job" has failed at 22:00, 23:00 and 00:00 UTC, and "idle" has one pending event.
beforeAll(async () => {
  const commands = scriptsFolder({ full: "exit 3" });
  ({ url } = await startServer(["--clock", "2026-03-09T21:30:00Z", "--commands", commands]));
  client = createClient({ url });
  const hourly = { cadence: { every: "1h" }, catchUp: "REPLAY" } as const;
  const action = { command: { name: "full" } };
  ok(await client.saveSchedule({ input: { ...hourly, name: "job", action, maxAttempts: 1 } }));
  ok(await client.saveSchedule({ input: { ...hourly, name: "idle" } }));
  ok(await client.pauseSchedule({ name: "idle" }));
  ok(await client.runSchedule({ name: "idle" }));
  ok(await client.advanceClock({ to: "2026-03-10T00:30:00Z" }));
});
afterAll(cleanUp);

const run = (line: string, env = {}) => duly(line.split(" "), { DULY_URL: url, ...env });
const out = async (line: string, env = {}) => (await run(line, env)).stdout;
const held = (text: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });

test("at 80 columns, duly events shows each error whole, below its row", async () => {
  const { isTTY, columns, hasColors } = process.stdout;
  Object.assign(process.stdout, { isTTY: true, columns: 80, hasColors: () => false });
  onTestFinished(() => void Object.assign(process.stdout, { isTTY, columns, hasColors }));
  const [{ attempts }] = (await client.events({ where: { schedule: "job" } })).nodes;
  const lines = (await out("events --status failed", BERLIN)).trimEnd().split("\n");
  expect(lines).toHaveLength(10);
  expect(lines[1]).toMatch(/^job +FAILED +2026-03-10T01:00:00\+01:00/);
  expect(lines[2]).toMatch(/^ {2}evt_\w+$/);
  expect(lines[3]).toBe(`  ${attempts[0].error}`);
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(80);
});

test("times are in the local zone, which is named, and --json keeps UTC", async () => {
  expect(await out("events job", BERLIN)).toMatch(
    /SCHEDULED \(Europe\/Berlin\).*\n.* 2026-03-10T01:00:00\+01:00 /,
  );
  expect(await out("show job", { TZ: "America/St_Johns" })).toMatch(
    /Next +2026-03-09T22:30:00-02:30 \(America\/St_Johns\)/,
  );
  expect(await out("show job", { TZ: "Nowhere/Known" })).toMatch(/Next +2026-03-10T01:00:00Z/);
  expect(await out("events job --json", BERLIN)).toBe(await out("events job --json"));
});

test.each([
  ["--from 1h", [0]],
  ["--to 1h", [23, 22]],
  ["--from 2h --to now", [0, 23]],
  ["--from 2026-03-10 --time-zone Europe/Berlin", [0, 23]],
  ["--to 2026-03-10T08:00 --time-zone Asia/Tokyo", [22]],
  ["--from 2026-03-10T01:00:00+01:00", [0]],
])("duly events %s lists those of the hours %j", async (flags, hours) => {
  const events = JSON.parse(await out(`events job --json ${flags}`));
  expect(events.map(({ scheduled }) => new Date(scheduled).getUTCHours())).toEqual(hours);
});

test.each([
  ["--from 2026-03-10", "--time-zone Europe/Berlin"],
  ["--from 2026-03-10 --time-zone EST", "abbreviation"],
  ["--from 2026-02-30 --time-zone UTC", "is not an instant"],
  ["--from 2026-03-29T02:30 --time-zone Europe/Berlin", "skip"],
  [
    "--from 2026-10-25T02:30 --time-zone Europe/Berlin",
    "2026-10-25T02:30:00+02:00, 2026-10-25T02:30:00+01:00",
  ],
])("duly events %s is held", async (flags, text) => {
  expect(await run(`events job ${flags}`, BERLIN)).toEqual(held(text));
});

test("a pause until a time says what becomes of the missed triggers", async () => {
  const pause = async (name: string, settings: object, flags: string) => {
    const input = { name, cadence: { every: "1h" }, ...settings };
    ok(await client.saveSchedule({ input }));
    return out(`pause ${flags}`, BERLIN);
  };
  expect(await pause("a", { catchUp: "FUTURE_ONLY" }, "a --until 2h")).toBe(
    "Paused a until 2026-03-10T03:30:00+01:00 (Europe/Berlin). When the pause ends, the triggers that it missed will be skipped.\n",
  );
  const limited = { catchUp: "REPLAY", catchUpLimit: 3 };
  expect(await pause("b", limited, "b --until 2026-03-12 --time-zone Europe/Berlin")).toMatch(
    /^Paused b until 2026-03-12T00:00:00\+01:00 .* will run, oldest first. Only the newest 3/,
  );
  expect(await pause("c", { catchUp: "ASK" }, "--prefix c --note x --until 1d")).toMatch(
    /^Paused 1 schedule until .* by its own catch-up mode/,
  );
});

test("a dry run lists what a change would take, and changes nothing", async () => {
  const { nodes: failed } = await client.events({ where: { schedule: "job" } });
  ok(await client.dismissEvent({ id: failed[0].id }));
  const before = await client.events();
  for (const verb of ["retry", "dismiss"]) {
    const listed = await out(`${verb} job --dry-run`);
    expect(listed).toMatch(
      new RegExp(`^Would ${verb} 2 events${verb === "dismiss" ? " and 1 problem" : ""}:`),
    );
    expect(listed.match(/evt_\w+/g)).toEqual([failed[1].id, failed[2].id]);
  }
  expect(await out("cancel job --dry-run")).toBe("Would cancel 0 events.\n");
  expect(JSON.parse(await out("cancel idle --dry-run --json"))).toMatchObject({ changed: 1 });
  expect(await out(`retry ${failed[0].id} --dry-run`)).toBe(`Would retry ${failed[0].id}.\n`);
  expect(await run(`cancel ${failed[0].id} --dry-run`)).toEqual(held("FAILED"));
  expect(await client.events()).toEqual(before);
  expect(await out("retry job")).toBe("Retried 2 events.\n");
});
