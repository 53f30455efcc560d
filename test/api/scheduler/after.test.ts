import { expect, test } from "vitest";
import { minute, ok, START, startDuly } from "../../support/harness.js";
import { events, gate, job, minutesOf, save } from "../../support/schedules.js";

const DAY = 24 * 60;

/** Every schedule runs one task, which notes its runs as "export 10" and fails those in `broken`. */
async function startPipeline(schedules: object[], options = {}) {
  const ran: string[] = [];
  const broken = new Set<string>();
  const step = ({ schedule, scheduled }) => {
    const run = `${schedule} ${minutesOf(scheduled)}`;
    ran.push(run);
    if (broken.has(run)) throw new Error("no luck");
  };
  const duly = await startDuly({ tasks: { step }, ...options });
  const inputs = schedules.map((each) =>
    job({ action: { task: "step" }, maxAttempts: 1, ...each }),
  );
  ok(await duly.client.saveSchedules({ inputs }));
  return { duly, ran, broken };
}

async function eventOf(duly, schedule: string, minutes: number) {
  const { events } = await duly.graphql(
    `query ($where: EventWhere) { events(where: $where) { nodes {
      id status error waitingFor attempts { number } awaited { schedule { name } scheduled event { id } }
    } } }`,
    { where: { schedule, from: minute(minutes), to: minute(minutes + 0.5) } },
  );
  return events.nodes[0];
}

test("after a three-day outage, mending day two's export runs its later stages and nothing else", async () => {
  const nightly = (hour: number) => ({ cron: `0 ${hour} * * *`, timeZone: "UTC" });
  const { duly, ran, broken } = await startPipeline([
    { name: "report", cadence: nightly(2), after: ["transform"] },
    { name: "transform", cadence: nightly(2), after: ["export"] },
    { name: "export", cadence: nightly(1) },
  ]);
  const stages = (day: number) => [
    `export ${day * DAY + 60}`,
    `transform ${day * DAY + 120}`,
    `report ${day * DAY + 120}`,
  ];
  broken.add(stages(1)[0]);
  await duly.advance(minute(3 * DAY), true);
  for (const day of [0, 2])
    expect(ran.filter((run) => stages(day).includes(run))).toEqual(stages(day));
  expect(ran).toHaveLength(7);
  expect(await eventOf(duly, "transform", DAY + 120)).toMatchObject({
    status: "FAILED",
    attempts: [],
    error: expect.stringMatching(/"export".*2026-01-02T01:00:00Z.*failed/),
  });
  expect(await eventOf(duly, "report", DAY + 120)).toMatchObject({
    status: "FAILED",
    attempts: [],
  });

  broken.clear();
  ran.length = 0;
  ok(await duly.client.retryEvents({ where: { schedule: "export" } }));
  await duly.advance(minute(3 * DAY + 1));
  expect(ran).toEqual(stages(1));
  expect(await events(duly, { status: ["FAILED", "PENDING"] })).toEqual([]);
  expect(await duly.client.problems()).toMatchObject({ totalCount: 0 });
});

test("a waiting event takes no slot, says what it waits for, and outlasts a restart", async () => {
  const { duly: first, ran } = await startPipeline(
    [{ name: "export" }, { name: "transform", after: ["export"] }, { name: "other" }],
    { concurrency: 1 },
  );
  ok(await first.client.pauseSchedule({ name: "export" }));
  await first.advance(minute(10));
  expect(ran).toEqual(["other 10"]);
  expect(await eventOf(first, "transform", 10)).toMatchObject({
    status: "PENDING",
    waitingFor: expect.stringMatching(/"export".*2026-01-01T00:10:00Z/),
    awaited: { schedule: { name: "export" }, scheduled: minute(10), event: null },
  });
  const duly = await first.restart();
  ok(await duly.client.resumeSchedule({ name: "export" }));
  await duly.advance(minute(11));
  expect(ran).toEqual(["other 10", "export 10", "transform 10"]);
  expect(await eventOf(duly, "transform", 10)).toMatchObject({ waitingFor: null, awaited: null });
});

test.each([
  ["REPLAY", "FAILED"],
  ["LATEST", "SUCCEEDED"],
])(
  "after a faster %s schedule with an early failure, the event has %s",
  async (catchUp, status) => {
    const { duly, broken } = await startPipeline([
      { name: "export", catchUp },
      { name: "transform", cadence: { every: "30m" }, after: ["export"] },
    ]);
    broken.add("export 10");
    await duly.advance(minute(60));
    expect(await eventOf(duly, "transform", 30)).toMatchObject({ status });
    expect(await eventOf(duly, "transform", 60)).toMatchObject({ status: "SUCCEEDED" });
  },
);

test("after a slower schedule, its latest trigger counts, and none before its ledger", async () => {
  const { duly, ran, broken } = await startPipeline([
    { name: "export", cadence: { every: "30m" } },
    { name: "transform", after: ["export"] },
  ]);
  broken.add("export 30");
  await duly.advance(minute(60));
  expect(ran).toEqual(["transform 10", "transform 20", "export 30", "export 60", "transform 60"]);
  broken.clear();
  ok(await duly.client.retryEvents({ where: { schedule: "export" } }));
  await duly.advance(minute(61));
  expect(ran.slice(5)).toEqual(["export 30", "transform 30", "transform 40", "transform 50"]);
});

test("a skipped trigger fails the event until it is backfilled", async () => {
  const { duly, ran } = await startPipeline([
    { name: "export" },
    { name: "transform", after: ["export"] },
  ]);
  ok(await duly.client.skipTrigger({ name: "export", scheduled: minute(10) }));
  await duly.advance(minute(15));
  const { id, ...failed } = await eventOf(duly, "transform", 10);
  expect(failed).toMatchObject({ status: "FAILED", error: expect.stringContaining("skipped") });
  ok(await duly.client.retryEvent({ id }));
  await duly.advance(minute(16));
  expect(await eventOf(duly, "transform", 10)).toMatchObject({ status: "FAILED", attempts: [] });

  ok(await duly.client.backfillSchedule({ name: "export", from: minute(5), to: minute(15) }));
  await duly.advance(minute(17));
  expect(ran).toEqual(["export 10", "transform 10"]);
});

test.each(["cancel", "expire", "end"])(
  "an event fails when its trigger is lost to a %s",
  async (how) => {
    const { duly, broken } = await startPipeline([
      { name: "export", maxAttempts: 2, retryDelay: "1h", expireAfter: "5m" },
      { name: "transform", after: ["export"] },
    ]);
    broken.add("export 10");
    await duly.advance(minute(11));
    expect(await eventOf(duly, "transform", 10)).toMatchObject({ status: "PENDING" });
    if (how === "cancel") ok(await duly.client.cancelEvents({ where: { schedule: "export" } }));
    if (how === "end") ok(await duly.client.endSchedule({ name: "export", cancelPending: true }));
    await duly.advance(minute(how === "expire" ? 16 : 12));
    expect(await eventOf(duly, "transform", 10)).toMatchObject({ status: "FAILED", attempts: [] });
  },
);

const every30m = { name: "export", action: { task: "step" }, cadence: { every: "30m" } };
test.each([
  ["was ended", {}, (duly) => duly.client.endSchedule({ name: "export" })],
  [
    "was ended, with coverFrom",
    { coverFrom: START },
    (duly) => duly.client.endSchedule({ name: "export" }),
  ],
  ["reached its end", { cadence: { every: "30m", end: minute(45) } }, () => {}],
  ["reached its count", { cadence: { every: "30m", start: minute(30), count: 1 } }, () => {}],
  [
    "reached its rule's COUNT",
    { cadence: { rrule: "FREQ=MINUTELY;INTERVAL=30;COUNT=2", start: START, timeZone: "UTC" } },
    () => {},
  ],
])(
  "after a schedule that %s, events fail from its first absent trigger",
  async (_, fields, stop) => {
    const { duly, ran } = await startPipeline([
      { ...every30m, ...fields },
      { name: "transform", after: ["export"] },
    ]);
    await duly.advance(minute(35));
    await stop(duly);
    await duly.advance(minute(70));
    expect(ran.slice(2)).toEqual(["export 30", "transform 30", "transform 40", "transform 50"]);
    expect(await eventOf(duly, "transform", 70)).toMatchObject({ status: "FAILED", attempts: [] });
    expect((await duly.client.problems()).nodes).toMatchObject([
      { code: "FAILED", message: expect.stringContaining('"export", which has ended') },
    ]);

    await save(duly, { name: "transform", action: { task: "step" } });
    ok(await duly.client.retryEvents({ where: { schedule: "transform" } }));
    await duly.advance(minute(71));
    expect(ran.slice(6)).toEqual(["transform 60", "transform 70"]);
  },
);

test("after a schedule that became on demand, events fail", async () => {
  const { duly, ran } = await startPipeline([
    { name: "export" },
    { name: "transform", after: ["export"] },
  ]);
  await duly.advance(minute(15));
  await save(duly, { ...every30m, cadence: { onDemand: true } });
  await duly.advance(minute(20));
  expect(ran).toEqual(["export 10", "transform 10"]);
  expect(await eventOf(duly, "transform", 20)).toMatchObject({
    status: "FAILED",
    error: expect.stringContaining('"export", which is now on demand'),
  });
});

test("a schedule that runs once holds up nothing after it has succeeded", async () => {
  const { duly, ran } = await startPipeline([
    { name: "setup", cadence: { once: minute(5) } },
    { name: "transform", after: ["setup"] },
  ]);
  await duly.advance(minute(20));
  expect(ran).toEqual(["setup 5", "transform 10", "transform 20"]);
});

test("a later run of a schedule with coverFrom does the periods that it covers", async () => {
  const { duly, ran, broken } = await startPipeline([
    { name: "sync", catchUp: "LATEST", coverFrom: START },
    { name: "transform", cadence: { every: "30m" }, after: ["sync"] },
  ]);
  await duly.advance(minute(75), true);
  expect(ran).toEqual(["sync 70", "transform 30", "transform 60"]);
  broken.add("sync 90");
  await duly.advance(minute(100));
  expect(ran.slice(3)).toEqual(["sync 80", "sync 90", "sync 100", "transform 90"]);
});

test("a manual run waits for nothing, not even behind an event that waits", async () => {
  const { duly, ran } = await startPipeline([
    { name: "export" },
    { name: "transform", after: ["export"] },
  ]);
  ok(await duly.client.pauseSchedule({ name: "export" }));
  await duly.advance(minute(15));
  ok(await duly.client.runSchedule({ name: "transform" }));
  await duly.advance(minute(16));
  expect(ran).toEqual(["transform 15"]);
});

test("an edit of after applies to the events that are pending", async () => {
  const { duly, ran } = await startPipeline([{ name: "export" }, { name: "transform" }]);
  const transform = { name: "transform", action: { task: "step" } };
  for (const name of ["export", "transform"]) ok(await duly.client.pauseSchedule({ name }));
  await duly.advance(minute(10));
  ok(await duly.client.backfillSchedule({ name: "transform", from: minute(-5), to: minute(5) }));
  await save(duly, { ...transform, after: ["export"] });
  ok(await duly.client.resumeSchedule({ name: "transform" }));
  await duly.advance(minute(11));
  expect(ran).toEqual(["transform 0"]);
  await save(duly, transform);
  await duly.advance(minute(12));
  expect(ran).toEqual(["transform 0", "transform 10"]);
});

test("on the real clock, an event begins when the one before it succeeds", async () => {
  const [first, second] = [gate(), gate()];
  const duly = await startDuly({
    clock: undefined,
    tasks: { first: first.task, second: second.task },
  });
  const past = Date.now() - 60_000;
  const hourly = {
    cadence: { every: "1h", start: new Date(past).toISOString() },
    since: new Date(past - 1).toISOString(),
  };
  await save(duly, { ...hourly, name: "export", action: { task: "first" } });
  await save(duly, { ...hourly, name: "transform", action: { task: "second" }, after: ["export"] });
  await first.called(1);
  expect(second.calls).toEqual([]);
  second.open();
  first.open();
  await second.called(1);
});

test("after is checked at a save, and protects the schedules that it names", async () => {
  const { duly } = await startPipeline([
    { name: "a" },
    { name: "b", after: ["a"] },
    { name: "c", after: ["b"] },
  ]);
  const refusal = (changes: object) => duly.client.saveSchedule({ input: job(changes) });
  const eleven = Array.from({ length: 11 }, (_, index) => `s${index}`);
  expect(await refusal({ after: ["a", "nobody"] })).toMatchObject({
    reason: "NOT_FOUND",
    field: "after.1",
  });
  expect(await refusal({ after: eleven })).toMatchObject({
    reason: "OUT_OF_RANGE",
    field: "after",
  });
  expect(await refusal({ after: ["job"] })).toMatchObject({ reason: "INVALID", field: "after" });
  expect(await refusal({ name: "a", after: ["c"] })).toMatchObject({
    reason: "INVALID",
    message: expect.stringContaining('"a" after "c" after "b" after "a"'),
  });
  const report = { snapshotFilter: "sales", anchor: "SCHEDULED", dataAnchor: "SCHEDULED" };
  expect(await refusal({ ...report, after: ["a"] })).toMatchObject({
    reason: "INVALID",
    field: "dataAnchor",
  });

  expect(await duly.graphql('{ schedule(name: "b") { followers } }')).toEqual({
    schedule: { followers: ["c"] },
  });
  expect(await duly.client.deleteSchedule({ name: "b" })).toMatchObject({
    reason: "CONFLICT",
    message: expect.stringContaining('"c"'),
  });
  for (const name of ["c", "b", "a"]) ok(await duly.client.deleteSchedule({ name }));
});

test("a tenant can name only its own schedules", async () => {
  const duly = await startDuly({
    authorize: (request) => ({
      actor: "ann",
      access: "FULL",
      prefix: request.headers.get("x-prefix"),
    }),
  });
  const saveAs = async (input: object) => {
    const query = `mutation ($input: ScheduleInput!) { saveSchedule(input: $input) { __typename ... on Held { reason } } }`;
    return (await duly.post(query, { input: job(input) }, { "x-prefix": "acme/" })).data
      .saveSchedule;
  };
  await save(duly, { name: "globex/export" });
  await save(duly, { name: "acme/export" });
  expect(await saveAs({ name: "acme/report", after: ["globex/export"] })).toMatchObject({
    reason: "NOT_FOUND",
  });
  expect(await saveAs({ name: "acme/report", after: ["acme/export"] })).toEqual({
    __typename: "Schedule",
  });

  await save(duly, { name: "globex/audit", after: ["acme/report"] });
  const asTenant = (query: string) => duly.post(query, {}, { "x-prefix": "acme/" });
  const replies = [
    await asTenant('{ schedule(name: "acme/report") { followers } }'),
    await asTenant(
      'mutation { deleteSchedule(name: "acme/report") { ... on Held { reason message } } }',
    ),
  ];
  expect(replies[1].data.deleteSchedule.reason).toBe("CONFLICT");
  expect(JSON.stringify(replies)).not.toContain("globex");
});

test("an event fails as soon as one of its schedules has, though it waits for another", async () => {
  const { duly, broken } = await startPipeline([
    { name: "slow" },
    { name: "broken", maxAttempts: 2, retryDelay: "1m" },
    { name: "report", after: ["slow", "broken"] },
  ]);
  broken.add("broken 10");
  ok(await duly.client.pauseSchedule({ name: "slow" }));
  await duly.advance(minute(12));
  expect(await eventOf(duly, "report", 10)).toMatchObject({
    status: "FAILED",
    awaited: { schedule: { name: "broken" } },
  });
});

test("a long wait for another schedule is a problem that says why", async () => {
  const { duly } = await startPipeline([
    { name: "export" },
    { name: "transform", after: ["export"] },
  ]);
  ok(await duly.client.pauseSchedule({ name: "export" }));
  await duly.advance(minute(30));
  expect((await duly.client.problems()).nodes).toMatchObject([
    {
      code: "BEHIND",
      schedule: { name: "transform" },
      message: expect.stringContaining('"export"'),
    },
  ]);
});

test("after an edit of the hour, an event still waits for its own day's run", async () => {
  const daily = (hour: number) => ({ cron: `0 ${hour} * * *`, timeZone: "UTC" });
  const { duly, ran, broken } = await startPipeline([
    { name: "export", cadence: daily(1) },
    { name: "transform", cadence: daily(5), after: ["export"] },
  ]);
  broken.add("export 60");
  await duly.advance(minute(120));
  await save(duly, { name: "export", cadence: daily(3), action: { task: "step" } });
  await duly.advance(minute(2 * DAY));
  expect(await eventOf(duly, "transform", 300)).toMatchObject({
    awaited: { scheduled: minute(60) },
  });
  expect(ran).toEqual(["export 60", `export ${DAY + 180}`, `transform ${DAY + 300}`]);
});

test("a stage can come after a job on another machine, even one that pings late", async () => {
  const secret = "made-up-secret-of-the-backup";
  const { duly, ran } = await startPipeline([
    { name: "backup", action: { ping: { secret } }, timeout: "2m" },
    { name: "verify", after: ["backup"] },
  ]);
  await duly.advance(minute(11));
  expect(await eventOf(duly, "verify", 10)).toMatchObject({ status: "PENDING" });
  await duly.advance(minute(13));
  expect(await eventOf(duly, "verify", 10)).toMatchObject({ status: "FAILED" });
  expect((await duly.fetch(new Request(`http://localhost/ping/${secret}`))).status).toBe(200);
  await duly.advance(minute(14));
  expect(ran).toEqual(["verify 10"]);
});
