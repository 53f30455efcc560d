import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../../src/base/package-files.js";
import { ok, startDuly } from "../../support/harness.js";
import { job, save } from "../../support/schedules.js";

const at = (time: string) => `2026-${time}:00:00.000Z`;
const short = (instant: string) => instant.slice(5).replace(":00:00.000Z", "");
const cron = (line: string, more = {}) => ({ cron: line, timeZone: "UTC", ...more });
const monthly = (start: string, more = {}) => ({
  repeat: { every: 1, unit: "MONTH" },
  start: at(start),
  timeZone: "UTC",
  ...more,
});
// 31 January 2026 is a Saturday.
const weekends = (move: string) => ({ closed: { weekdays: ["SATURDAY", "SUNDAY"], move } });
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

async function ledgerOf(duly, name = "job") {
  const { schedule } = await duly.graphql(
    `query ($name: String!) { schedule(name: $name) {
      tally { onTime replayed skipped undecided }
      triggers(first: 100) { nodes { scheduled outcome } }
    } }`,
    { name },
  );
  const { nodes } = schedule.triggers;
  expect(Object.values<number>(schedule.tally).reduce((sum, each) => sum + each)).toBe(
    nodes.length,
  );
  return nodes.map(({ scheduled, outcome }) =>
    outcome === "ON_TIME" ? short(scheduled) : `${short(scheduled)} ${outcome}`,
  );
}

test("a plan of three bills has three when its hour moves on a billing day", async () => {
  const duly = await startDuly();
  await save(duly, { cadence: monthly("01-15T09", { count: 3 }) });
  await duly.advance(at("02-15T10"));
  const input = job({ cadence: monthly("01-15T11", { count: 3 }) });
  const warning = { code: "PERIOD_KEPT", message: expect.stringContaining("no second one") };
  expect(await duly.client.checkSchedules({ inputs: [input] })).toMatchObject({
    warnings: [warning],
    edits: [{ upcoming: [at("03-15T11")] }],
  });
  expect(await save(duly, input)).toMatchObject({ warnings: [warning], next: at("03-15T11") });

  const restarted = await duly.restart();
  await restarted.advance(at("12-01T00"));
  expect(await ledgerOf(restarted)).toEqual(["01-15T09", "02-15T09", "03-15T11"]);
});

test("200 plans have six bills each after a change of zone or hour near a billing day", async () => {
  const duly = await startDuly();
  const zones = ["Pacific/Auckland", "Asia/Kolkata", "Europe/Berlin", "America/Los_Angeles"];
  const plans = (isEdited: boolean) =>
    Array.from({ length: 200 }, (_, index) => {
      const hours = (index % 50) + (isEdited && index % 3 > 0 ? (index % 23) - 11 : 0);
      const start = new Date(Date.parse(at("01-27T00")) + hours * 3_600_000).toISOString();
      const timeZone = zones[(index + Number(isEdited && index % 3 < 2)) % 4];
      const cadence = monthly("01-01T00", { start, timeZone, count: 6 });
      return job({ name: `plan/${index}`, cadence });
    });
  ok(await duly.client.saveSchedules({ inputs: plans(false) }));
  await duly.advance(at("03-28T01"), true);
  const saved = ok(await duly.client.saveSchedules({ inputs: plans(true) }));
  expect(new Set(codesOf(saved))).toEqual(new Set(["PERIOD_KEPT"]));
  await duly.advance(at("12-01T00"), true);
  const { schedules } = await duly.graphql(
    "{ schedules(first: 200) { nodes { tally { onTime replayed } } } }",
  );
  expect(schedules.nodes.map(({ tally }) => tally.onTime + tally.replayed)).toEqual(
    Array(200).fill(6),
  );
});

test.each([
  ["REPLAY", "REPLAYED", "ACTIVE"],
  ["LATEST", "REPLAYED", "ACTIVE"],
  ["FUTURE_ONLY", "SKIPPED", "ACTIVE"],
  ["ASK", "UNDECIDED", "HELD"],
])("under %s, a period whose new time has passed is %s", async (catchUp, outcome, state) => {
  const duly = await startDuly();
  await save(duly, { catchUp, cadence: cron("0 11 * * *") });
  await duly.advance(at("01-02T10"));
  expect(await save(duly, { catchUp, cadence: cron("0 9 * * *") })).toMatchObject({
    state,
    warnings: [{ code: "PERIOD_KEPT", message: expect.stringContaining("missed") }],
  });
  expect(await ledgerOf(duly)).toEqual(["01-01T11", `01-02T09 ${outcome}`]);
});

test("a period that an edit misses during a pause waits for the resume", async () => {
  const duly = await startDuly();
  await save(duly, { cadence: cron("0 9,17 * * *") });
  await duly.advance(at("01-01T10"));
  ok(await duly.client.pauseSchedule({ name: "job" }));
  await duly.advance(at("01-01T15"));
  await save(duly, { cadence: cron("0 10,12 * * *") });
  expect(await ledgerOf(duly)).toEqual(["01-01T09", "01-01T12 UNDECIDED"]);
  expect(await duly.client.resumeSchedule({ name: "job" })).toMatchObject({ replayed: 1 });
  expect(await ledgerOf(duly)).toEqual(["01-01T09", "01-01T12 REPLAYED"]);
});

test("a missed period whose new time is not after the ledger's end is recorded just after that", async () => {
  const duly = await startDuly();
  await save(duly, { cadence: cron("0 9,17 * * *") });
  await duly.advance(at("01-01T10"));
  await save(duly, { cadence: cron("0 1,9 * * *") });
  expect((await duly.graphql("{ events { nodes { scheduled nominal } } }")).events.nodes).toEqual([
    { scheduled: at("01-01T09"), nominal: null },
    { scheduled: "2026-01-01T09:00:00.001Z", nominal: at("01-01T09") },
  ]);
});

const SATURDAYS = "0 9 * * SAT";

test.each<[string, [string, object][], string[]]>([
  [
    "an hour that moves twice in a day",
    [
      ["01-31T00", cron(SATURDAYS)],
      ["01-31T10", cron("0 11 * * SAT")],
      ["01-31T12", cron("0 13 * * SAT")],
    ],
    ["01-31T09"],
  ],
  [
    "an hour that had passed when the schedule was created",
    [
      ["01-31T10", cron(SATURDAYS)],
      ["01-31T10", cron("0 11 * * SAT")],
    ],
    ["01-31T11"],
  ],
  [
    "a day that opens after its trigger fired early",
    [
      ["01-29T00", cron(SATURDAYS, weekends("PREVIOUS"))],
      ["01-30T12", cron(SATURDAYS)],
    ],
    ["01-30T09"],
  ],
  [
    "a trigger that moves from after a weekend to before it",
    [
      ["01-29T00", cron(SATURDAYS, weekends("NEXT"))],
      ["02-01T12", cron(SATURDAYS, weekends("PREVIOUS"))],
    ],
    ["01-30T09 REPLAYED"],
  ],
  [
    "a day that closes after its trigger, and then moves",
    [
      ["01-31T00", cron(SATURDAYS)],
      [
        "01-31T10",
        cron(SATURDAYS, {
          closed: { dates: ["2026-01-31"], knownThrough: "2026-12-31", move: "SKIP" },
        }),
      ],
      ["01-31T11", cron(SATURDAYS, weekends("NEXT"))],
    ],
    ["01-31T09"],
  ],
  [
    "closed days that open after their time",
    [
      ["01-30T00", cron("0 9 * * *", weekends("SKIP"))],
      ["02-01T10", cron("0 9 * * *")],
    ],
    ["01-30T09", "02-02T09"],
  ],
  [
    "a weekend that merges into a Friday which has fired",
    [
      ["01-30T00", cron("0 9 * * *")],
      ["01-30T10", cron("0 11 * * *", weekends("PREVIOUS"))],
    ],
    ["01-30T09", "02-02T11"],
  ],
  [
    "closed days that move a period which has fired onto one which has not",
    [
      ["01-31T00", cron("0 9 * * SAT,WED")],
      [
        "01-31T10",
        cron("0 9 * * SAT,WED", {
          closed: { weekdays: ["SATURDAY", "SUNDAY", "MONDAY", "TUESDAY"], move: "NEXT" },
        }),
      ],
    ],
    ["01-31T09", "02-04T09"],
  ],
  [
    "an hour that moves to before the schedule's creation, and back",
    [
      ["01-31T10", cron("0 11 * * SAT")],
      ["01-31T10", cron(SATURDAYS)],
      ["01-31T10", cron("0 12 * * SAT")],
    ],
    ["01-31T09 REPLAYED"],
  ],
  [
    "a weekend that was merged into Monday, and opens",
    [
      ["01-31T00", cron("0 9 * * *", weekends("NEXT"))],
      ["02-01T10", cron("0 9 * * *")],
    ],
    ["01-31T09 REPLAYED", "02-01T09 REPLAYED", "02-02T09"],
  ],
  [
    "an hour that moves after another kind of edit",
    [
      ["01-31T00", cron(SATURDAYS)],
      ["01-31T10", cron("0 9 * * SAT,MON")],
      ["01-31T10", cron("0 11 * * SAT,MON")],
    ],
    ["01-31T09", "02-02T11"],
  ],
])("each period has one trigger across %s", async (_, saves, expected) => {
  const duly = await startDuly();
  for (const [time, cadence] of saves) {
    await duly.advance(at(time));
    await save(duly, { cadence });
  }
  await duly.advance(at(expected.at(-1)! > "02-03" ? "02-05T00" : "02-03T00"));
  expect(await ledgerOf(duly)).toEqual(expected);
});

test("neither an outage nor a backfill gives a kept period a second trigger", async () => {
  const duly = await startDuly();
  await save(duly, { catchUp: "FUTURE_ONLY", cadence: cron("0 9 * * *") });
  await duly.advance(at("01-01T10"));
  await save(duly, { catchUp: "FUTURE_ONLY", cadence: cron("0 11 * * *") });
  await duly.advance(at("01-03T00"), true);
  expect(await ledgerOf(duly)).toEqual(["01-01T09", "01-02T11 SKIPPED"]);
  const range = { name: "job", from: at("01-01T10"), to: at("01-03T00") };
  expect(await duly.client.backfillSchedule(range)).toMatchObject({ created: 1 });
});

test.each([
  [cron("0 9,17 * * *"), "2026-01-01T17:00:00Z"],
  [{ every: "4h" }, "2026-01-01T12:00:00Z"],
  [cron("0 9 * * *", { end: at("06-01T00") }), "2026-01-02T09:00:00Z"],
])("any other edit applies after now, and names both triggers: %j", async (cadence, first) => {
  const duly = await startDuly();
  await save(duly, { cadence: cron("0 9 * * *") });
  await duly.advance(at("01-01T10"));
  const message = expect.stringMatching(`2026-01-01T09:00:00Z.*${first}`);
  expect((await save(duly, { cadence })).warnings).toMatchObject([
    { code: "CADENCE_CHANGED", field: "cadence", message },
  ]);
});

test.each([
  ["an hour before its start", "01-15T09", "0 8 15 * *", ["01-15T09", "02-15T08", "03-15T08"]],
  ["an hour after its start", "01-15T10", "0 11 15 * *", ["02-15T11", "03-15T11", "04-15T11"]],
])("a count keeps its total when the line moves to %s", async (_, start, line, expected) => {
  const duly = await startDuly();
  const plan = (text: string) => ({ cadence: cron(text, { start: at(start), count: 3 }) });
  await save(duly, plan("0 9 15 * *"));
  await duly.advance(at("02-01T00"));
  await save(duly, plan("0 7 15 * *"));
  await save(duly, plan(line));
  await duly.advance(at("12-01T00"));
  expect(await ledgerOf(duly)).toEqual(expected);
  const range = { name: "job", from: at("02-01T00"), to: at("12-01T00") };
  expect(await duly.client.previewBackfill(range)).toMatchObject({ created: 0 });
});

test("a plan that was created after its first hour gets that bill when the hour moves", async () => {
  const duly = await startDuly({ clock: at("01-15T10") });
  await save(duly, { cadence: monthly("01-15T09", { count: 2 }) });
  await save(duly, { cadence: monthly("01-15T11", { count: 2 }) });
  await duly.advance(at("12-01T00"));
  expect(await ledgerOf(duly)).toEqual(["01-15T11", "02-15T11"]);
});

test.each(["window", "snapshot"])(
  "the %ss of a daily line adjoin across a skipped hour",
  async (kind) => {
    const { clock, advanceTo, schedules, expected } = JSON.parse(
      readFileSync(packageFile("test/cases/window-gap.json"), "utf8"),
    );
    const duly = await startDuly({ clock });
    const [{ window, ...schedule }] = schedules;
    if (kind === "snapshot") {
      ok(
        await duly.client.saveRecords({
          collection: "sales",
          records: [{ key: "1", time: clock }],
        }),
      );
      ok(await duly.client.saveFilter({ input: { name: "day", collection: "sales", window } }));
    }
    await save(duly, {
      ...schedule,
      ...(kind === "window" ? { window } : { snapshotFilter: "day" }),
    });
    await duly.advance(advanceTo);
    const { nodes } = (await duly.graphql("{ events { nodes { scheduled window { from to } } } }"))
      .events;
    expect({
      scheduled: nodes.map(({ scheduled }) => scheduled),
      laterWindows: nodes.slice(1).map((event) => [event.window.from, event.window.to]),
    }).toEqual(expected);
  },
);
