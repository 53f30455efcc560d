import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { messageOf, problems, startWithAlerts } from "../../support/problems.js";
import { events, failing, gate, job, pauseBetween, save, status } from "../../support/schedules.js";

const name = "job";
const DAY = 24 * 60;
const MONTHLY = { cron: "0 9 1 * *", timeZone: "UTC" };
const health = async (duly) => (await duly.client.schedule({ name })).health;
const dismiss = async (duly) => ok(await duly.client.dismissProblems({ schedule: name }));
const waits = async (duly, schedule = name) =>
  (await duly.client.events({ where: { schedule, status: ["PENDING"] }, first: 2 })).nodes.map(
    ({ waitingFor }) => waitingFor,
  );

/** A task that fails while `state.fails` says so of its event. */
function switchable() {
  const state = { fails: (_event): boolean => true };
  return { state, tasks: { work: (event) => state.fails(event) && failing() } };
}
const WORK = { action: { task: "work" }, maxAttempts: 1 };

test("an unpaid bill outlasts later ones and --keep, until its own retry succeeds", async () => {
  const { state, tasks } = switchable();
  state.fails = ({ scheduled }) => scheduled.startsWith("2026-02");
  const { duly, alerts } = await startWithAlerts({ tasks, keep: "30d" });
  await save(duly, { ...WORK, cadence: MONTHLY });
  await duly.advance("2026-05-15T00:00:00Z");
  expect((await duly.client.problems()).nodes).toMatchObject([
    {
      code: "FAILED",
      schedule: { name },
      since: "2026-02-01T09:00:00.000Z",
      message:
        "Its event due at 2026-02-01T09:00:00.000Z failed for good: no luck. Mend the cause and use retryEvent, or accept that with dismissProblems.",
    },
  ]);
  expect(await health(duly)).toBe("FAILING");
  const kept = await events(duly);
  expect(kept.map((event) => event.status)).toEqual(["FAILED", "SUCCEEDED"]);

  state.fails = () => false;
  ok(await duly.client.pauseSchedule({ name }));
  ok(await duly.client.retryEvent({ id: kept[0].id }));
  expect(await messageOf(duly, "FAILED")).toContain("Wait for its retry to succeed");
  ok(await duly.client.resumeSchedule({ name }));
  await duly.advance("2026-05-15T00:00:00Z");
  expect(await problems(duly)).toEqual([]);
  expect(await health(duly)).toBe("OK");
  expect(alerts()).toEqual(["failed", "recovered FAILED"]);
});

test("a dismissed failure is no problem, and is pruned", async () => {
  const duly = await startDuly({ tasks: { work: failing }, keep: "1h" });
  await save(duly, { ...WORK, cadence: { every: "10m", start: minute(10), count: 2 } });
  await duly.advance(minute(200));
  ok(await duly.client.dismissEvent({ id: (await events(duly))[1].id }));
  expect(await problems(duly)).toEqual(["job FAILED"]);
  expect(await dismiss(duly)).toMatchObject({ health: "OK", problems: [] });
  expect((await duly.client.changes({ first: 1 })).nodes).toMatchObject([
    { operation: "dismissProblems", after: { dismissed: 1, problems: 1 } },
  ]);
  await duly.advance(minute(201));
  expect([await problems(duly), await events(duly)]).toEqual([[], []]);
  expect(await duly.client.dismissProblems({ schedule: "other" })).toMatchObject({
    reason: "NOT_FOUND",
    field: "schedule",
  });
});

test("a failure that is not owed ends with a later success, and not with pruning", async () => {
  const { state, tasks } = switchable();
  const duly = await startDuly({ tasks, keep: "15m" });
  await save(duly, { ...WORK, cadence: { every: "1h" }, catchUp: "LATEST" });
  await duly.advance(minute(230));
  expect(await events(duly)).toEqual([]);
  expect(await messageOf(duly, "FAILED")).toBe(
    `Its event due at ${minute(180)} failed for good: no luck. Mend the cause and use runSchedule, or accept that with dismissProblems. A later success also ends this.`,
  );
  state.fails = () => false;
  ok(await duly.client.runSchedule({ name }));
  await duly.advance(minute(230));
  expect(await problems(duly)).toEqual([]);
});

test("an edit of the catch-up mode cancels no debt", async () => {
  const { state, tasks } = switchable();
  const duly = await startDuly({ tasks });
  await save(duly, WORK);
  await duly.advance(minute(10));
  state.fails = () => false;
  await save(duly, { ...WORK, catchUp: "LATEST" });
  await duly.advance(minute(30));
  expect(await problems(duly)).toEqual(["job FAILED"]);
});

test("a ten-minute outage over a monthly FUTURE_ONLY payout is MISSED until its backfill", async () => {
  const { duly, alerts } = await startWithAlerts();
  await save(duly, { cadence: MONTHLY, catchUp: "FUTURE_ONLY" });
  await duly.advance("2026-02-01T08:55:00Z");
  await duly.advance("2026-02-01T09:05:00Z", true);
  expect(await messageOf(duly, "MISSED")).toContain(
    "An outage skipped 1 trigger, due at 2026-02-01T09:00:00.000Z. Run it with backfillSchedule",
  );
  expect([await problems(duly), await health(duly)]).toEqual([["job MISSED"], "OVERDUE"]);
  const range = { from: "2026-02-01T00:00:00Z", to: "2026-02-01T09:05:00Z" };
  ok(await duly.client.backfillSchedule({ name, ...range }));
  await duly.advance(range.to);
  expect(await problems(duly)).toEqual([]);
  expect(alerts()).toEqual(["missed", "recovered MISSED"]);
});

test("owed triggers that an outage skipped are MISSED until every one has a backfill", async () => {
  const duly = await startDuly();
  await save(duly, { catchUpLimit: 1 });
  await duly.advance(minute(65), true);
  const backfill = async (from, to) =>
    ok(await duly.client.backfillSchedule({ name, from: minute(from), to: minute(to) }));
  await duly.advance(minute(100));
  expect(await messageOf(duly, "MISSED")).toContain("skipped 5 triggers");
  await backfill(15, 35);
  expect(await messageOf(duly, "MISSED")).toContain(`3 triggers, the first due at ${minute(10)}`);
  await backfill(0, 41);
  expect(await messageOf(duly, "MISSED")).toContain(`1 trigger, due at ${minute(50)}`);
  await backfill(50, 51);
  expect(await problems(duly)).toEqual([]);
});

test("an outage that LATEST makes up for alerts nobody, even while that run takes its time", async () => {
  const { duly, alerts } = await startWithAlerts();
  ok(await duly.client.saveGroup({ input: { name: "slow", rate: 1, per: "38m" } }));
  await save(duly, { catchUp: "LATEST", group: "slow" });
  await duly.advance(minute(10));
  await duly.advance(minute(45), true);
  expect(await problems(duly)).toEqual(["job MISSED"]);
  await duly.advance(minute(49));
  expect([await problems(duly), alerts()]).toEqual([[], []]);
});

test("what a person's pause skips is not MISSED, but what an outage adds to it is", async () => {
  const duly = await startDuly();
  await save(duly, { catchUp: "FUTURE_ONLY", succeedWithin: "2h" });
  await pauseBetween(duly, 5, 35);
  ok(await duly.client.resumeSchedule({ name }));
  expect(await problems(duly)).toEqual([]);
  ok(await duly.client.pauseSchedule({ name, until: minute(55) }));
  await duly.advance(minute(75), true);
  expect(await messageOf(duly, "MISSED")).toContain(`2 triggers, the first due at ${minute(60)}`);
});

test("a schedule that its group keeps behind is OVERDUE and BEHIND, and names the group", async () => {
  const { duly, alerts } = await startWithAlerts({ tasks: { work: () => 1 } });
  ok(await duly.client.saveGroup({ input: { name: "partner", rate: 1, per: "30m" } }));
  await save(duly, { ...WORK, group: "partner", succeedWithin: "1h" });
  await duly.advance(minute(39));
  expect(await problems(duly)).toEqual(["job BEHIND"]);
  await duly.advance(minute(305));
  expect(await problems(duly)).toEqual(["job BEHIND", "job OVERDUE"]);
  expect(await messageOf(duly, "OVERDUE")).toBe(
    `Its trigger at ${minute(110)} has had no success within 1h. It waits for its turn in the group "partner", which is at its limit. Remove what holds it up, or accept that with dismissProblems.`,
  );
  expect(await waits(duly)).toEqual([
    'It waits for its turn in the group "partner", which is at its limit.',
    'It waits for the event before it, and then for its turn in the group "partner".',
  ]);
  ok(await duly.client.cancelEvents({ where: { schedule: name } }));
  await duly.advance(minute(305));
  expect(await problems(duly)).toEqual([]);
  expect(alerts().at(-1)).toMatch(/^recovered/);
});

test("only its own success ends an owed trigger's OVERDUE, and a dismissal ends only what is overdue", async () => {
  const { state, tasks } = switchable();
  state.fails = ({ scheduled }) => scheduled === minute(10) || scheduled === minute(40);
  const duly = await startDuly({ tasks });
  const retrying = { maxAttempts: 2, retryDelay: "1h", overlap: "ALLOW" };
  await save(duly, { ...WORK, ...retrying, succeedWithin: "15m" });
  await save(duly, { ...WORK, ...retrying, succeedWithin: "15m", name: "any", catchUp: "LATEST" });
  await duly.advance(minute(25));
  expect(await problems(duly)).toEqual([]);
  await duly.advance(minute(45));
  expect(await problems(duly)).toEqual(["job OVERDUE"]);
  expect(await messageOf(duly, "OVERDUE")).toContain(`It waits for its retry at ${minute(70)}.`);
  expect(await dismiss(duly)).toMatchObject({ problems: [] });
  await duly.advance(minute(56));
  expect(await messageOf(duly, "OVERDUE")).toContain(`Its trigger at ${minute(40)}`);
});

test("a backfill of the past does not make a schedule OVERDUE", async () => {
  const duly = await startDuly();
  await duly.advance(minute(100));
  await save(duly, { succeedWithin: "15m" });
  ok(await duly.client.pauseSchedule({ name }));
  ok(await duly.client.backfillSchedule({ name, from: minute(0), to: minute(100) }));
  expect(await problems(duly)).toEqual([]);
});

test("work that a group spreads out is BEHIND only after a day, or once its next trigger is due", async () => {
  const duly = await startDuly();
  ok(await duly.client.saveGroup({ input: { name: "slow", rate: 1, per: "2d" } }));
  for (const each of ["first", name])
    await save(duly, { name: each, cadence: MONTHLY, group: "slow" });
  await duly.advance("2026-01-02T08:59:00Z");
  expect(await problems(duly)).toEqual([]);
  await duly.advance("2026-01-02T09:00:00Z");
  expect([await problems(duly), await health(duly)]).toEqual([["job BEHIND"], "OVERDUE"]);
  expect(await dismiss(duly)).toMatchObject({ problems: [{ code: "BEHIND" }] });
  await duly.advance("2026-01-03T09:00:00Z");
  expect(await problems(duly)).toEqual([]);
});

test("a job is BEHIND after 15 minutes, not counting a pause, and is owed under any mode", async () => {
  const { state, tasks } = switchable();
  state.fails = ({ payload }) => payload === "bad";
  const duly = await startDuly({ tasks });
  ok(await duly.client.saveGroup({ input: { name: "slow", rate: 1, per: "2h" } }));
  await save(duly, { ...WORK, cadence: { onDemand: true }, catchUp: "LATEST", group: "slow" });
  const jobs = [{ payload: "first" }, { payload: "bad", at: minute(1) }, { at: minute(200) }];
  ok(await duly.client.enqueue({ schedule: name, jobs }));
  await pauseBetween(duly, 1, 60);
  ok(await duly.client.resumeSchedule({ name }));
  await duly.advance(minute(74));
  expect(await problems(duly)).toEqual([]);
  expect((await waits(duly))[1]).toBe(`It is due at ${minute(200)}.`);
  await duly.advance(minute(75));
  expect(await messageOf(duly, "BEHIND")).toMatch(/^A job has waited.*the group "slow"/);
  await duly.advance(minute(215));
  expect(await problems(duly)).toEqual(["job FAILED", "job BEHIND"]);
  await duly.advance(minute(240));
  expect(await problems(duly)).toEqual(["job FAILED"]);
});

test("a pause with no end is PAUSED after a week, until a resume or a dismissal", async () => {
  const { duly, alerts } = await startWithAlerts();
  await save(duly, { cadence: { every: "1d" } });
  await save(duly, { cadence: { every: "1d" }, name: "holiday" });
  ok(await duly.client.pauseSchedule({ name: "holiday", until: minute(60 * DAY) }));
  await pauseBetween(duly, 1, 8 * DAY - 1);
  expect(await problems(duly)).toEqual([]);
  await duly.advance(minute(30 * DAY));
  expect((await duly.client.problems()).nodes).toMatchObject([
    { code: "PAUSED", since: minute(8 * DAY) },
  ]);
  expect(await dismiss(duly)).toMatchObject({ health: "OK", problems: [] });
  await duly.advance(minute(40 * DAY));
  ok(await duly.client.resumeSchedule({ name, mode: "FUTURE_ONLY" }));
  await pauseBetween(duly, 40 * DAY, 48 * DAY);
  expect(await problems(duly)).toEqual(["job PAUSED"]);
  expect(alerts()).toEqual(["paused", "recovered PAUSED", "paused"]);
});

test("events that expire unrun are MISSED, and are kept until they are run or dismissed", async () => {
  const duly = await startDuly({ keep: "1h" });
  ok(await duly.client.saveGroup({ input: { name: "slow", rate: 1, per: "5h" } }));
  await save(duly, {
    cadence: { every: "10m", start: minute(10), count: 3 },
    group: "slow",
    expireAfter: "5m",
  });
  await duly.advance(minute(400));
  expect(await messageOf(duly, "MISSED")).toBe(
    `Its expireAfter passed, so 2 events expired, the first due at ${minute(20)}. Run them with retryEvent, or accept that with dismissProblems.`,
  );
  ok(await duly.client.retryEvent({ id: (await events(duly))[0].id }));
  await duly.advance(minute(400));
  expect(await messageOf(duly, "MISSED")).toContain(`1 event expired, due at ${minute(30)}`);
  await dismiss(duly);
  await duly.advance(minute(500));
  expect([await problems(duly), await events(duly)]).toEqual([[], []]);
});

test("a one-off whose task is gone stays STALLED after its trigger, until the task is back", async () => {
  const { duly: first, alerts } = await startWithAlerts({ tasks: { work: () => 1 } });
  await save(first, { ...WORK, cadence: { once: minute(10) } });
  const duly = await first.restart({ tasks: {} });
  expect(await problems(duly)).toEqual(["job STALLED"]);
  await duly.advance(minute(20));
  expect([(await status(duly)).state, await problems(duly)]).toEqual(["ENDED", ["job STALLED"]]);
  expect(await waits(duly)).toEqual(['No running server has the task "work".']);
  await duly.advance(minute(2 * DAY));
  const again = await duly.restart({ tasks: { work: () => 1 }, clock: minute(2 * DAY) });
  await again.advance(minute(2 * DAY));
  expect(await problems(again)).toEqual([]);
  expect(alerts().filter((alert) => alert.includes("STALLED") || alert === "stalled")).toEqual([
    "stalled",
    "recovered STALLED",
  ]);
});

test("pausing a prefix also pauses a one-off that is retrying, and no other that has ended", async () => {
  const duly = await startDuly({ tasks: { work: failing } });
  const once = { cadence: { once: minute(1) } };
  await save(duly, { ...WORK, ...once, name: "pay/retrying", maxAttempts: 3, retryDelay: "5m" });
  await save(duly, { ...once, name: "pay/done" });
  await duly.advance(minute(2));
  const all = { prefix: "pay/", note: "bank is down" };
  expect(await duly.client.pauseSchedules(all)).toMatchObject({ changed: 1 });
  await duly.advance(minute(100));
  expect(await events(duly, { schedule: "pay/retrying" })).toMatchObject([{ startedAt: [1] }]);
  expect(await waits(duly, "pay/retrying")).toEqual(["Its schedule is paused."]);
  expect(await duly.client.resumeSchedules(all)).toMatchObject({ changed: 1 });
  await duly.advance(minute(100));
  expect(await events(duly, { schedule: "pay/retrying" })).toMatchObject([{ startedAt: [1, 100] }]);
  expect(await status(duly, "pay/retrying")).toMatchObject({ state: "ENDED" });
});

test("cancelling an event that waits for its retry leaves its schedule healthy", async () => {
  const duly = await startDuly({ tasks: { work: failing } });
  await save(duly, { ...WORK, maxAttempts: 3, retryDelay: "5m" });
  await duly.advance(minute(11));
  expect([await health(duly), await problems(duly)]).toEqual(["FAILING", []]);
  ok(await duly.client.cancelEvent({ id: (await events(duly))[0].id }));
  expect(await duly.client.endSchedule({ name })).toMatchObject({ health: "OK", problems: [] });
  expect(await duly.client.schedules({ health: ["FAILING"] })).toMatchObject({ totalCount: 0 });
});

test("a hold is a problem until the resume, and deleting a schedule ends its problems", async () => {
  const { duly, alerts } = await startWithAlerts({ tasks: { work: failing } });
  await save(duly, { ...WORK, holdAfterFailures: 1 });
  await duly.advance(minute(10));
  ok(await duly.client.runSchedule({ name }));
  expect(await waits(duly)).toEqual(["Its schedule is held, until a resume lifts the hold."]);
  expect(await problems(duly)).toEqual(["job FAILED", "job HELD"]);
  expect(await dismiss(duly)).toMatchObject({ health: "OK", problems: [{ code: "HELD" }] });
  ok(await duly.client.deleteSchedule({ name, withHistory: true }));
  await duly.advance(minute(10));
  expect(await problems(duly)).toEqual([]);
  expect(new Set(alerts())).toEqual(
    new Set(["failed", "held", "recovered FAILED", "recovered HELD"]),
  );
});

test("an event says that it waits for the one before it, or for a slot", async () => {
  const { task, called, open } = gate();
  const duly = await startDuly({ tasks: { work: task }, concurrency: 1 });
  await save(duly, WORK);
  await save(duly, { ...WORK, name: "wide", overlap: "ALLOW" });
  for (const each of [name, name]) ok(await duly.client.runSchedule({ name: each }));
  await called(1);
  for (let runs = 0; runs < 4; runs++) ok(await duly.client.runSchedule({ name: "wide" }));
  expect(await waits(duly)).toEqual(["It waits for the event before it."]);
  expect(await waits(duly, "wide")).toContain("It waits for a free slot on a server.");
  open();
  await duly.advance(minute(0));
  const { nodes } = await duly.client.events();
  expect(nodes.map(({ waitingFor }) => waitingFor)).toEqual(Array(6).fill(null));
});

test("problems are paged oldest first, by prefix, and counted in the metric", async () => {
  const duly = await startDuly({ tasks: { work: failing } });
  const inputs = ["b/1", "a/1", "b/2"].map((each, index) =>
    job({ ...WORK, name: each, cadence: { once: minute(index + 1) } }),
  );
  ok(await duly.client.saveSchedules({ inputs }));
  await duly.advance(minute(5));
  const names = [];
  for await (const { schedule } of duly.client.iterate.problems({ first: 1 }))
    names.push(schedule.name);
  expect(names).toEqual(["b/1", "a/1", "b/2"]);
  expect(await duly.client.problems({ prefix: "b/" })).toMatchObject({ totalCount: 2 });
  const metrics = await (await duly.fetch(new Request("http://localhost/metrics"))).text();
  expect(metrics).toContain('duly_problems{code="FAILED"} 3\n');
  expect(metrics).toContain('duly_problems{code="DATABASE"} 0\n');
  expect(metrics).toContain('duly_schedules_by_health{health="FAILING"} 3\n');
});
