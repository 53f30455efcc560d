// Calls every field of the schema as one tenant, aimed at another. A new field is walked by itself,
// and a new argument fails here until `valuesFor` says what to try.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { getNamedType, isAbstractType, isLeafType, isRequiredArgument } from "graphql";
import { expect, test } from "vitest";
import { attemptToken } from "../../../src/base/attempt-token.js";
import { schema } from "../../../src/graphql/schema.js";
import { minute, ok, scratchFolder } from "../../support/harness.js";
import { failing, job } from "../../support/schedules.js";
import { stored } from "../../support/stored.js";
import { receiverAnswering } from "../actions/support.js";
import { OPERATOR, startWithTokens } from "./support.js";

const WINDOW = { last: 1, unit: "DAY", includeCurrent: true, timeZone: "UTC" } as const;
/** They read nothing that is stored, but for the last, which needs a wrong clock to do anything. */
const SAME_FOR_ALL =
  "access catchUp clock previewCadence previewWindow retention selection rewindSchedules".split(
    " ",
  );
const SECRETS = [
  "secret-path",
  "secret-header",
  "secret-variable",
  "secret-log",
  "secret-ping",
  "whsec_",
];

async function startWithTwoTenants() {
  const commands = scratchFolder();
  for (const name of ["acme-command", "beta-command"])
    writeFileSync(join(commands, name), "#!/bin/sh\necho secret-log\n", { mode: 0o755 });
  const { origin } = new URL((await receiverAnswering()).url);
  const duly = await startWithTokens({
    allowHosts: ["127.0.0.1"],
    commands,
    tasks: { "acme-task": failing, "beta-task": failing },
  });

  async function settleIn(who: string) {
    const scope = { tasks: [`${who}-task`, `${who}-command`], webhookOrigins: [origin] };
    const client = await duly.tenant(who, scope);
    const name = `${who}/x`;
    const records = [{ key: `${who}-key`, time: minute(0), data: { [who]: 1 } }];
    ok(await client.saveRecords({ collection: name, records }));
    const filter = ok(
      await client.saveFilter({ input: { name, collection: name, window: WINDOW } }),
    );
    const group = ok(await client.saveGroup({ input: { name, concurrency: 1 } }));
    const env = [{ name: "JOB_KEY", value: "secret-variable" }];
    const headers = [{ name: "x-key", value: "secret-header" }];
    const webhook = { url: `${origin}/secret-path`, secretUrl: true, headers };
    const report = { snapshotFilter: name, anchor: "SCHEDULED" };
    const inputs = [
      job({ name, group: name, maxAttempts: 1, action: { task: `${who}-task` }, ...report }),
      job({ name: `${who}/command`, action: { command: { name: `${who}-command`, env } } }),
      job({ name: `${who}/webhook`, cadence: { every: "3650d" }, action: { webhook } }),
      job({
        name: `${who}/ping`,
        cadence: { every: "3650d" },
        action: { ping: { secret: `secret-ping-of-${who}` } },
      }),
      job({ name: `${who}/waiting`, action: { task: `${who}-task` }, retryDelay: "1h" }),
    ];
    ok(await client.saveSchedules({ inputs }));
    const snapshot = ok(await client.takeSnapshot({ filter: name, at: "now" }));
    const others = [
      filter,
      group,
      await client.schedule({ name }),
      await client.collection({ name }),
    ];
    return { ...client, snapshotId: snapshot.id, ids: others.map((each) => each!.id) };
  }

  const [acme, beta] = [await settleIn("acme"), await settleIn("beta")];
  await duly.advance(minute(15));
  const [event] = (await beta.events({ where: { schedule: "beta/x" } })).nodes;
  const findings = JSON.stringify({
    cycles: 1,
    retainedBytes: 0,
    allowedBytes: 0,
    withinAllowance: true,
    measure: "BUFFERS",
    retainers: [],
    inWords: "",
  });
  await stored(
    duly.db,
    `insert into {retention_reports} values ('report', 1, 'beta-task', 0, '${findings}')`,
  );
  const cursorOf = async (field) => {
    const query = `query${declare(field.args.filter(isNeeded))} { list: ${call(field, field.args.filter(isNeeded))} { pageInfo { endCursor } } }`;
    const variables = { from: minute(0), to: minute(15) };
    return (await beta.request<any>(query, variables)).list.pageInfo.endCursor;
  };
  const cursors = {};
  for (const field of fieldsOf("Query").filter(({ args }) =>
    args.some(({ name }) => name === "first"),
  ))
    cursors[field.name] = await cursorOf(field);
  const [{ signing_key: signingKey }] = await stored(duly.db, "select * from {duly_installation}");
  const ids = [event.id, beta.snapshotId, "report", ...beta.ids];

  /** What acme tries for an argument. A required one has its first value while the others vary. */
  function valuesFor(field: string, { name, type }): unknown[] {
    const schedules = [
      job({ name: "beta/x" }),
      job({ name: "beta/new" }),
      job({ name: "acme/new", group: "beta/x" }),
      job({ name: "acme/new", snapshotFilter: "beta/x", anchor: "ACTUAL" }),
      job({ name: "acme/new", action: { task: "beta-task" } }),
      job({ name: "acme/new", action: { command: { name: "beta-command" } } }),
    ];
    const byType = {
      "ID!": ids,
      "ScheduleInput!": schedules,
      "[ScheduleInput!]!": schedules.map((input) => [input]),
      "GroupInput!": [{ name: "beta/x", concurrency: 9 }],
      "FilterInput!": [
        { name: "beta/x", collection: "beta/x", window: WINDOW },
        { name: "acme/new", collection: "beta/x", window: WINDOW },
      ],
      "[RecordInput!]!": [[{ key: "new", time: minute(0) }]],
      "[JobInput!]!": [[{ key: "new", at: minute(600) }]],
      "TokenInput!": [{ name: "beta", access: "FULL" }],
      "RetentionCheckInput!": [{ task: "beta-task", cycles: 1, allowedBytes: 0 }],
      "CadenceInput!": [{ every: "1h" }],
      "WindowInput!": [WINDOW],
      ImportOptions: [{ keyField: "key", timeField: "time", replace: true }],
    };
    const file = `key,time\nnew,${minute(0)}\n`;
    const byName = {
      ...Object.fromEntries(
        ["name", "schedule", "collection", "filter", "snapshotFilter", "subject", "group"].map(
          (key) => [key, ["beta/x"]],
        ),
      ),
      where: [{ schedule: "beta/x" }, { prefix: "beta/" }, { group: "beta/x" }],
      prefix: ["beta/", "b"],
      search: ["beta"],
      error: ["no luck"],
      output: [1],
      token: [attemptToken(signingKey, { id: event.id, attempt: 1 })],
      task: ["beta-task"],
      groups: [["beta/x"]],
      filters: [["beta/x"]],
      schedules: [["beta/x"]],
      keys: [["beta-key"]],
      text: [file],
      base64: [btoa(file)],
      after: [cursors[field] ?? null],
      before: [cursors[field]],
      from: [minute(0)],
      to: [minute(15)],
      at: ["now"],
      scheduled: [minute(600)],
      note: ["why"],
      ifRevision: [0, 1],
      kind: ["TOKEN", "SCHEDULE"],
      first: [1],
      last: [1],
    };
    if (["catchUp", "selection", "retention"].includes(field) && name === "input") return [{}];
    // These say how, and not to what.
    const manners =
      "allowRepeats cancelPending count dataAt discardEvents health ifExists keepHistory key mode now order outage outcome path payload state until withHistory";
    const values =
      byType[String(type)] ?? byName[name] ?? (manners.split(" ").includes(name) && []);
    if (!values) throw new Error(`Say in valuesFor what to try for ${field}(${name}).`);
    return values;
  }

  /** One call with the required arguments alone, and one more for each value of each argument. */
  function callsOf(root: "Query" | "Mutation" | "Subscription") {
    return fieldsOf(root).flatMap((field) => {
      const args = field.args.filter((arg) => valuesFor(field.name, arg).length > 0);
      const query = `${root.toLowerCase()}${declare(args)} { ${call(field, args)} ${everything(field.type, beta.snapshotId)} }`;
      const least = Object.fromEntries(
        args.filter(isNeeded).map((arg) => [arg.name, valuesFor(field.name, arg)[0]]),
      );
      const varied = args.flatMap((arg) =>
        valuesFor(field.name, arg)
          .slice(isNeeded(arg) ? 1 : 0)
          .map((value) => ({ ...least, [arg.name]: value })),
      );
      return [least, ...varied].map((variables) => ({ field: field.name, query, variables }));
    });
  }

  async function replies(token: string, calls: ReturnType<typeof callsOf>) {
    const all: Record<string, string> = {};
    for (const { field, query, variables } of calls) {
      const reply = await duly.post(query, variables, { authorization: `Bearer ${token}` });
      for (const { extensions } of reply.errors ?? [])
        expect(extensions.code, JSON.stringify([field, reply])).toMatch(/FORBIDDEN|BAD_PAGING/);
      all[`${field} ${JSON.stringify(variables)}`] = JSON.stringify(reply, sorted);
    }
    return all;
  }

  return { duly, acme, beta, callsOf, replies };
}

const fieldsOf = (root: string): any[] => Object.values((schema.getType(root) as any).getFields());
/** `at` is held when missing. */
const isNeeded = (arg) => isRequiredArgument(arg) || arg.name === "at";
/** A reply's fields come in the order in which they resolve. */
const sorted = (_: string, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
    : value;
const inBrackets = (parts: string[]) => (parts.length > 0 ? `(${parts.join(" ")})` : "");
const declare = (args) => inBrackets(args.map(({ name, type }) => `$${name}: ${type}`));
const call = (field, args) => field.name + inBrackets(args.map(({ name }) => `${name}: $${name}`));

/** Every field, and those of the types that they lead to, until a type comes again. */
function everything(type, since: string, path: string[] = []): string {
  const named: any = getNamedType(type);
  if (isLeafType(named)) return "";
  if (path.includes(named.name) || path.length > 5) return "{ __typename }";
  if (isAbstractType(named)) {
    const members = schema.getPossibleTypes(named);
    // The members of Node are walked through their own fields.
    const inner = (each) => (named.name === "Node" ? "{ id }" : everything(each, since, path));
    return `{ ${members.map((each) => `... on ${each.name} ${inner(each)}`).join(" ")} }`;
  }
  const fields = fieldsOf(named.name).map((field) => {
    // It would clash with BulkChanges.held.
    if (named.name === "Held" && field.name === "held") return "";
    if (field.name === "edges") return "edges { cursor }";
    const args = field.args
      .filter(isNeeded)
      .map(({ name }) => `${name}: ${JSON.stringify({ since }[name])}`);
    return `${field.name}${inBrackets(args)} ${everything(field.type, since, [...path, named.name])}`;
  });
  return `{ ${fields.join(" ")} }`;
}

test("no field lets a tenant see, change or detect another's data", async () => {
  const { duly, acme, beta, callsOf, replies } = await startWithTwoTenants();
  const queries = callsOf("Query");
  const calls = [...queries, ...callsOf("Mutation")];
  const subscriptions = callsOf("Subscription");
  const streams = await Promise.all(
    subscriptions.map(({ query, variables }) => duly.listen(acme.secret, query, variables)),
  );

  // Nothing that acme sends changes what beta sees, also where it means everything.
  const asBetaSeesIt = await replies(beta.secret, queries);
  ok(await acme.pauseSchedules({ prefix: "", note: "all" }));
  ok(await acme.dismissEvents({ where: { status: ["FAILED"] } }));
  ok(await acme.cancelEvents({ where: { status: ["PENDING"] } }));
  const besideBeta = await replies(acme.secret, calls);
  expect(await replies(beta.secret, queries)).toEqual(asBetaSeesIt);
  for (const [sent, reply] of Object.entries(besideBeta))
    if (!sent.includes("beta")) expect(reply, sent).not.toContain("beta");

  // The calls are well aimed: at least one of each field's does something else for the operator.
  const harmless = calls.filter(({ variables }) => !JSON.stringify(variables).includes("acme/new"));
  const forOperator = await replies(OPERATOR, harmless);
  const differs = (field: string) =>
    Object.keys(forOperator).some(
      (sent) => sent.startsWith(`${field} `) && forOperator[sent] !== besideBeta[sent],
    );
  expect([...new Set(calls.map(({ field }) => field))].filter((field) => !differs(field))).toEqual(
    SAME_FOR_ALL,
  );

  // With beta gone, every reply to acme is the same.
  const { client } = duly;
  for (const { name } of (await beta.schedules()).nodes)
    ok(await client.deleteSchedule({ name, withHistory: true }));
  const { filter } = await duly.graphql(
    '{ filter(name: "beta/x") { snapshots { nodes { id } } } }',
  );
  for (const { id } of filter?.snapshots.nodes ?? []) ok(await client.deleteSnapshot({ id }));
  for (const remove of [client.deleteFilter, client.deleteCollection, client.deleteGroup])
    ok(await remove({ name: "beta/x" }));
  expect(await replies(acme.secret, calls)).toEqual(besideBeta);

  // Its subscriptions have had all of that to hear, and heard only its own.
  ok(await acme.resumeSchedules({ prefix: "", note: "all" }));
  ok(await acme.saveSchedule({ input: job({ name: "acme/last" }) }));
  ok(await acme.runSchedule({ name: "acme/last" }));
  const isBroad = (index: number) => Object.keys(subscriptions[index].variables).length === 0;
  await Promise.all(
    streams.filter((_, index) => isBroad(index)).map((each) => each.until("acme/last")),
  );
  await duly.close();
  for (const [index, stream] of streams.entries()) {
    const heard = await stream.until();
    expect(heard).not.toMatch(/beta|"errors"/);
    expect(heard.includes("data: {")).toBe(isBroad(index));
  }
});

test("no field gives a read-only token a secret or a log", async () => {
  const { duly, beta, callsOf, replies } = await startWithTwoTenants();
  const calls = callsOf("Query").filter(({ field }, index, all) => field !== all[index - 1]?.field);
  const secretsFor = async (token: string) => {
    const all = Object.values(await replies(token, calls)).join();
    return [...SECRETS, beta.secret].filter((secret) => all.includes(secret));
  };
  expect(await secretsFor(beta.secret)).toEqual(SECRETS);
  for (const prefix of ["beta/", null]) {
    const reader = await duly.tenant(`reader of ${prefix}`, { access: "READ_ONLY", prefix });
    expect(await secretsFor(reader.secret)).toEqual([]);
  }
});
