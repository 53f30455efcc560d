import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { failing, job } from "../../support/schedules.js";
import { OPERATOR, startWithTokens } from "./support.js";

const held = (reason: string, field: string | null) => ({ __typename: "Held", reason, field });
const WINDOW = { last: 1, unit: "DAY", includeCurrent: true, timeZone: "UTC" } as const;

test("a token is held where it would limit nobody, or not as it seems to", async () => {
  const input = { name: "acme", access: "FULL" } as const;
  const open = await startDuly();
  expect(await open.client.createToken({ input })).toMatchObject(held("CONFLICT", null));

  const duly = await startWithTokens();
  await duly.tenant("taken");
  for (const [changes, reason, field] of [
    [{ name: "taken" }, "CONFLICT", "name"],
    [{ name: "DULY_TOKEN" }, "CONFLICT", "name"],
    [{ prefix: "" }, "INVALID", "prefix"],
    [{ prefix: "  " }, "INVALID", "prefix"],
    [{ tasks: ["a"] }, "MISSING", "prefix"],
    [{ maxSchedules: 5 }, "MISSING", "prefix"],
    [{ prefix: "a/", maxSchedules: -1 }, "OUT_OF_RANGE", "maxSchedules"],
    [{ prefix: "a/", minInterval: "often" }, "INVALID", "minInterval"],
    [{ prefix: "a/", group: " " }, "MISSING", "group"],
    [{ prefix: "a/", webhookOrigins: ["https://a.example/path"] }, "INVALID", "webhookOrigins.0"],
    [{ expiresAt: minute(0) }, "OUT_OF_RANGE", "expiresAt"],
  ] as any)
    expect(await duly.client.createToken({ input: { ...input, ...changes } })).toMatchObject(
      held(reason, field),
    );
});

test("a token outlasts a restart, and once revoked or expired it loses its subscriptions", async () => {
  const first = await startWithTokens();
  const secrets = [
    (await first.tenant("acme")).secret,
    (await first.tenant("beta", { expiresAt: minute(5) })).secret,
  ];
  await first.close();
  const duly = await startWithTokens({ db: first.db });
  const [acme] = secrets.map(duly.clientOf);
  expect(await acme.grant()).toMatchObject({ actor: "acme", prefix: "acme/", tasks: [] });
  const headers = { authorization: `Bearer ${secrets[0]}` };
  expect((await duly.fetch(new Request("http://localhost/metrics", { headers }))).status).toBe(403);
  const streams = await Promise.all(
    secrets.map((secret) => duly.listen(secret, "subscription { eventChanged { id } }")),
  );

  ok(await duly.client.revokeToken({ name: "acme" }));
  await duly.advance(minute(5));
  for (const secret of secrets)
    await expect(duly.clientOf(secret).grant()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  await Promise.all(streams.map((stream) => stream.until()));
  expect((await duly.client.tokens()).nodes).toMatchObject([{ name: "beta", createdBy: "local" }]);
});

test("a subscription keeps to its prefix", async () => {
  const duly = await startWithTokens();
  const streams = await Promise.all(
    [
      'scheduleChanged(prefix: "a/") { name }',
      'eventChanged(prefix: "a/") { schedule { name } }',
    ].map((field) => duly.listen(OPERATOR, `subscription { ${field} }`)),
  );
  for (const name of ["ab/1", "a/1"]) {
    ok(await duly.client.saveSchedule({ input: job({ name }) }));
    ok(await duly.client.runSchedule({ name }));
  }
  for (const stream of streams) expect(await stream.until('"a/1"')).not.toContain("ab/1");
});

test("a tenant pages through its own events in their order, by any status", async () => {
  const duly = await startWithTokens({ tasks: { failing } });
  const acme = await duly.tenant("acme");
  const broken = { action: { task: "failing" }, maxAttempts: 1 };
  const inputs = ["acme/a", "beta/a", "acme/b", "acme/c"].map((name, index) =>
    job({ name, ...(index < 3 && broken) }),
  );
  ok(await duly.client.saveSchedules({ inputs }));
  await duly.advance(minute(30));
  for (const status of [undefined, ["FAILED", "CANCELLED", "PENDING"], ["SUCCEEDED"]] as any) {
    const order = "NEWEST_FIRST";
    const all = await duly.client.events({ where: { status, prefix: "acme/" }, order });
    const own = [];
    for await (const event of acme.iterate.events({ where: { status }, order, first: 2 }))
      own.push(event);
    expect(own).toEqual(all.nodes);
    expect((await acme.events({ where: { status } })).totalCount).toBe(own.length);
  }
});

test("authorize grants by the host's own sign-in, and a wrong grant allows nothing", async () => {
  const grants = {
    ann: { actor: "ann", access: "FULL", prefix: "acme/" },
    typo: { actor: "typo", access: "FULL", prefx: "acme/" },
    unset: { actor: "unset", access: "FULL", prefix: undefined },
  };
  const duly = await startDuly({
    authorize: async ({ headers }) => grants[headers.get("cookie")!],
  });
  const save = `mutation ($input: ScheduleInput!) { saveSchedule(input: $input) { __typename } }`;
  const saveAs = async (cookie: string, name: string) => {
    const { data, errors } = await duly.post(save, { input: job({ name }) }, { cookie });
    return data?.saveSchedule.__typename ?? errors[0].extensions.code;
  };
  expect(await saveAs("ann", "acme/1")).toBe("Schedule");
  expect(await saveAs("ann", "beta/1")).toBe("Held");
  expect(await saveAs("nobody", "acme/2")).toBe("UNAUTHENTICATED");
  expect(await saveAs("typo", "acme/2")).toBe("INTERNAL_SERVER_ERROR");
  expect(await saveAs("unset", "acme/2")).toBe("INTERNAL_SERVER_ERROR");
  expect((await duly.client.changes()).nodes).toMatchObject([{ actor: "ann", subject: "acme/1" }]);
});

test("a tenant cannot use what the operator put in its schedules", async () => {
  const duly = await startWithTokens({ tasks: { own: () => {}, other: failing } });
  const { client } = duly;
  const acme = await duly.tenant("acme", { tasks: ["own", "absent"] });
  const save = (changes) => acme.saveSchedule({ input: job({ name: "acme/new", ...changes }) });
  expect(await acme.tasks()).toEqual(["own"]);
  expect(await save({ action: { task: "absent" } })).toMatchObject({ choices: ["own"] });
  expect(await save({ action: { webhook: { url: "https://hooks.example.com/" } } })).toMatchObject(
    held("INVALID", "action.webhook.url"),
  );
  const retentionCheck = { task: "own", cycles: 1, allowedBytes: 0 };
  expect(await save({ action: { retentionCheck } })).toMatchObject(
    held("INVALID", "action.retentionCheck"),
  );

  ok(await client.saveGroup({ input: { name: "shared", concurrency: 1 } }));
  ok(await client.saveRecords({ collection: "all", records: [{ key: "k", time: minute(0) }] }));
  ok(await client.saveFilter({ input: { name: "acme/all", collection: "all", window: WINDOW } }));
  const inputs = [
    job({ name: "acme/task", action: { task: "other" }, maxAttempts: 1 }),
    job({ name: "acme/grouped", group: "shared" }),
    job({ name: "acme/report", snapshotFilter: "acme/all", anchor: "ACTUAL" }),
  ];
  ok(await client.saveSchedules({ inputs }));
  await duly.advance(minute(10));

  const name = "acme/task";
  const { id } = (await acme.schedule({ name }))!.lastEvent!;
  for (const result of [
    await save(inputs[0]),
    await acme.runSchedule({ name }),
    await acme.backfillSchedule({ name, from: minute(-60), to: minute(0) }),
    await acme.retryEvent({ id }),
    await acme.retryEvents({ where: { schedule: name } }),
  ])
    expect(result).toMatchObject(held("NOT_FOUND", "action.task"));
  expect(await acme.retryEvents({ where: { prefix: "acme/" } })).toMatchObject({ changed: 0 });

  expect(await save({ name: "acme/grouped" })).toMatchObject(held("CONFLICT", "group"));
  ok(await save({ ...inputs[1], description: "Still in its group" }));

  expect(await save({ name: "acme/report" })).toMatchObject(held("CONFLICT", "snapshotFilter"));
  expect(await acme.runFilter({ name: "acme/all", at: "now" })).toMatchObject(
    held("NOT_FOUND", "name"),
  );
  const snapshots = `{ filter(name: "acme/all") { snapshots { nodes { count } } }
    events(where: { schedule: "acme/report" }) { nodes { snapshot { count } } } }`;
  expect(JSON.stringify(await client.request(snapshots)).match(/count/g)).toHaveLength(2);
  expect(JSON.stringify(await acme.request(snapshots))).not.toContain("count");
});
