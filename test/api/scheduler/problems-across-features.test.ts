// Problems where they meet edits, backfills, `after` and jobs.
import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { messageOf, problems } from "../../support/problems.js";
import { failing, job, save } from "../../support/schedules.js";

const name = "job";
const line = (cron: string) => ({ cadence: { cron, timeZone: "UTC" } });
const january = (day: number, hour = 0) => minute(((day - 1) * 24 + hour) * 60);

test("a period that an edit skipped is not blamed on an outage", async () => {
  const duly = await startDuly();
  const settings = { catchUp: "FUTURE_ONLY", succeedWithin: "1h" };
  await save(duly, { ...settings, ...line("0 11 * * *") });
  await duly.advance(january(1, 10));
  await save(duly, { ...settings, ...line("0 8 * * *") });
  expect(await messageOf(duly, "MISSED")).toContain(
    `An edit skipped 1 trigger, due at ${january(1, 8)}. Run it with backfillSchedule`,
  );
  expect(await messageOf(duly, "OVERDUE")).toContain("An edit skipped it.");
  ok(await duly.client.backfillSchedule({ name, from: january(1), to: january(1, 10) }));
  await duly.advance(january(1, 10));
  expect(await problems(duly)).toEqual([]);
});

test("health tells of an event that failed with no attempt, and not of an earlier attempt", async () => {
  const duly = await startDuly({ tasks: { failing } });
  await save(duly, { name: "export" });
  await save(duly, { after: ["export"], action: { task: "failing" }, maxAttempts: 1 });
  ok(await duly.client.skipTrigger({ name: "export", scheduled: minute(20) }));
  const words = async () => (await duly.client.schedule({ name })).healthInWords;
  await duly.advance(minute(10));
  expect(await words()).toBe("Its latest attempt failed: no luck");
  await duly.advance(minute(20));
  expect(await words()).toMatch(/^2 events failed for good.*"export".*was skipped/);
});

test.each([
  { cron: "0 13 * * *", created: 2, left: `1 trigger, due at ${january(3, 9)}` },
  { cron: "0 9 * * SAT", created: 1, left: `2 triggers, the first due at ${january(1, 9)}` },
])("a backfill under the new line $cron makes up for no more than it runs", async (example) => {
  const duly = await startDuly();
  await save(duly, { catchUpLimit: 1, ...line("0 9 * * *") });
  await duly.advance(january(4, 10), true);
  await save(duly, { catchUpLimit: 1, ...line(example.cron) });
  const range = { from: january(1, 9), to: january(3, 10), allowRepeats: true };
  expect(await duly.client.backfillSchedule({ name, ...range })).toMatchObject({
    created: example.created,
  });
  await duly.advance(january(4, 10));
  expect(await messageOf(duly, "MISSED")).toContain(`An outage skipped ${example.left}`);
});

test("a backfill of whole days under a new hour makes up for them all", async () => {
  const duly = await startDuly();
  await save(duly, { catchUpLimit: 1, ...line("0 9 * * *") });
  await duly.advance(january(4, 10), true);
  await save(duly, { catchUpLimit: 1, ...line("0 5 * * *") });
  ok(await duly.client.backfillSchedule({ name, from: january(1), to: january(4) }));
  await duly.advance(january(4, 10));
  expect(await problems(duly)).toEqual([]);
});

test("an event that after failed claims no attempt, and names one way out", async () => {
  const duly = await startDuly({ tasks: { failing } });
  await save(duly, { name: "export", action: { task: "failing" }, maxAttempts: 1 });
  await save(duly, { after: ["export"] });
  await duly.advance(minute(10));
  const cause = `Its event due at ${minute(10)} failed for good: It comes after the run of "export" for 2026-01-01T00:10:00Z, which failed. Retry that run, and this event follows by itself.`;
  expect(await duly.client.schedule({ name })).toMatchObject({
    health: "FAILING",
    healthInWords: cause,
    problems: [{ message: `${cause} Or accept that with dismissProblems.` }],
  });
});

test("ending a schedule that is BEHIND leaves it so while its events wait", async () => {
  const duly = await startDuly();
  ok(await duly.client.saveGroup({ input: { name: "slow", rate: 1, per: "2h" } }));
  await save(duly, { group: "slow" });
  await duly.advance(minute(60));
  ok(await duly.client.endSchedule({ name, cancelPending: false }));
  expect(await problems(duly)).toEqual(["job BEHIND"]);
  ok(await duly.client.cancelEvents({ where: { schedule: name } }));
  expect(await problems(duly)).toEqual([]);
});

test("settings that would watch the triggers of an on-demand schedule are held", async () => {
  const duly = await startDuly();
  const jobs = { name: "jobs", cadence: { onDemand: true } };
  expect(await duly.client.saveSchedule({ input: { ...jobs, succeedWithin: "5m" } })).toMatchObject(
    { reason: "INVALID", field: "succeedWithin" },
  );
  const follower = job({ after: ["jobs"] });
  expect(await duly.client.saveSchedules({ inputs: [jobs, follower] })).toMatchObject({
    reason: "INVALID",
    field: "inputs.1.after.0",
  });
  ok(await duly.client.saveSchedule({ input: jobs }));
  expect(await duly.client.saveSchedule({ input: follower })).toMatchObject({
    reason: "INVALID",
    field: "after.0",
  });
});
