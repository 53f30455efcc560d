import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import fc from "fast-check";
import { load } from "js-yaml";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { escapeVariables, toYaml } from "../../src/cli/definitions/format.js";
import { readDefinitions } from "../../src/cli/definitions/read.js";
import { type Client, createClient } from "../../src/client/index.js";
import { START } from "../support/harness.js";
import { cleanUp, startServer } from "../support/process.js";
import { SECRET } from "../support/receiver.js";
import { duly, fileWith, scriptsFolder } from "./support.js";

let url: string;
let client: Client;

beforeAll(async () => {
  const commands = scriptsFolder({ job: "true" });
  ({ url } = await startServer([
    "--clock",
    START,
    "--commands",
    commands,
    "--allow-host",
    "127.0.0.1",
  ]));
  client = createClient({ url });
  await client.saveRecords({ collection: "orders", records: [{ key: "1", time: START }] });
});
afterAll(cleanUp);

function apply(content: string | object, flags: string[] = [], env = {}) {
  const text = typeof content === "string" ? content : JSON.stringify(content, null, "\t");
  return duly(["apply", fileWith(text), ...flags], { DULY_URL: url, ...env });
}

const hourly = (name: string, more = {}) => ({
  name,
  cadence: { every: "1h" },
  catchUp: "REPLAY",
  ...more,
});
const countUnder = async (prefix: string) =>
  (await client.schedules({ prefix, first: 1 })).totalCount;
const stateOf = async (name: string) => (await client.schedule({ name })).state;
const validate = new Ajv().compile(
  JSON.parse(readFileSync(packageFile("dist/duly.schema.json"), "utf8")),
);

const RICH = `
groups:
  - { name: rich/pay, concurrency: 2, rate: "\${RATE}", per: 1s }
filters:
  - name: rich/week
    collection: orders
    window: { last: 7, unit: DAY, includeCurrent: false, timeZone: UTC }
    where: [{ field: note, op: EQ, value: null }, { field: paid, op: EXISTS }]
    whereAny: [{ field: zip, op: IN, value: [01067, 5] }]
    summary: { measures: [{ op: COUNT }] }
schedules:
  - name: rich/bill
    description: "Costs $\${HOME}, $$\${HOME} and $5 \\e[31m\\x9b\\n"
    cadence:
      repeat: { every: 1, unit: MONTH }
      start: 2030-01-31T09:00:00+01:00
      timeZone: Europe/Berlin
      closed: { weekdays: [SUNDAY], move: NEXT }
    catchUp: LATEST
    group: rich/pay
    payload: { empty: null, zip: 01067, answer: no, day: 2030-01-01, "$\${KEY}": [], __proto__: 1 }
    action:
      command: { name: job, env: [{ name: JOB_KEY, value: "\${KEY}" }] }
  - name: rich/report
    cadence: { cron: "0 9 29 2 *", timeZone: UTC }
    catchUp: ASK
    snapshotFilter: rich/week
    anchor: SCHEDULED
    action:
      webhook:
        url: http://127.0.0.1:9/hooks/\${KEY}
        secretUrl: true
        secret: ${SECRET}
        headers: [{ name: authorization, value: "\${KEY}" }]
`;

test("a dataAnchor with no history is held before the file's filter is saved", async () => {
  const anchored = RICH.replace("    anchor: SCHEDULED", "$&\n    dataAnchor: SCHEDULED");
  const { stderr } = await apply(anchored.replaceAll("rich/", "late/"), [], {
    RATE: "1",
    KEY: "k",
  });
  expect(stderr).toContain('"orders" keeps no history');
  expect(await client.filter({ name: "late/week" })).toBeNull();
});

test("a dump has no secret, reads no variable, and changes nothing when it is applied", async () => {
  const variables = { RATE: "10", KEY: "hunter2" };
  const dryRun = await apply(RICH, ["--dry-run"], variables);
  expect(dryRun.stdout).toContain("Dry run: 4 added");
  expect([await countUnder("rich/"), await client.group({ name: "rich/pay" })]).toEqual([0, null]);
  const applied = await apply(`\uFEFF${RICH.replaceAll("\n", "\r\n")}`, [], variables);
  expect(applied.stdout).toBe(dryRun.stdout.replace("Dry run", "Applied"));
  expect(applied.stderr).toMatch(/^Warning \(SHORT_MONTHS\): In "rich\/report"/);
  const stored = () => client.schedules({ prefix: "rich/" });
  const before = await stored();
  expect(before.nodes[0].definition.description).toBe(
    "Costs ${HOME}, $${HOME} and $5 \u001B[31m\u009B\n",
  );
  expect(JSON.stringify(before.nodes[0].definition.payload)).toBe(
    '{"empty":null,"zip":"01067","answer":"no","day":"2030-01-01","$${KEY}":[],"__proto__":1}',
  );
  expect((await apply(RICH, [], variables)).stdout).toBe("Applied: 4 unchanged.\n");

  for (const flags of [[], ["--json"]]) {
    const { stdout } = await duly(["dump", "--prefix", "rich/", ...flags], { DULY_URL: url });
    expect(stdout).not.toMatch(/hunter2|whsec_|[^\P{Cc}\n]/u);
    expect(validate(load(stdout)), JSON.stringify(validate.errors)).toBe(true);
    const again = await apply(stdout);
    expect(again.stdout, again.stderr).toBe("Applied: 4 unchanged.\n");
  }
  expect(await stored()).toEqual(before);

  const edited = RICH.replace("concurrency: 2", "concurrency: 3")
    .replace("last: 7", "last: 8")
    .replace("    group: rich/pay", "    maxAttempts: 2");
  expect((await apply(edited, [], { ...variables, KEY: "swordfish" })).stdout)
    .toBe(`~ group rich/pay
    concurrency: 2 -> 3
~ filter rich/week
    window.last: 7 -> 8
~ schedule rich/bill
    action.command.env: changed (not shown)
    maxAttempts: 5 -> 2
    group: "rich/pay" -> none
~ schedule rich/report
    action.webhook.url: changed (not shown)
    action.webhook.headers: changed (not shown)
Applied: 4 changed, 0 unchanged.
`);
});

test("one file has a whole report, and takes no history from a schedule that needs it", async () => {
  const collections = (keepHistory?: string) => [{ name: "whole/sales", keepHistory }];
  const window = { last: 1, unit: "WEEK", includeCurrent: false, timeZone: "UTC" };
  const filters = [{ name: "whole/week", collection: "whole/sales", window }];
  const report = hourly("whole/report", { snapshotFilter: "whole/week", anchor: "SCHEDULED" });
  const anchored = [{ ...report, dataAnchor: "SCHEDULED" }];
  await apply({ collections: collections(), filters });
  expect((await apply({ collections: collections("35d"), schedules: anchored })).stdout).toBe(
    '~ collection whole/sales\n    keepHistory: none -> "35d"\n+ schedule whole/report\nApplied: 1 added, 1 changed, 0 unchanged.\n',
  );
  const { stdout } = await duly(["dump", "--prefix", "whole/"], { DULY_URL: url });
  expect(load(stdout)).toMatchObject({ collections: collections("35d") });
  expect(validate(load(stdout))).toBe(true);
  expect((await apply(stdout)).stdout).toBe("Applied: 3 unchanged.\n");
  expect((await apply(stdout.replaceAll("whole/", "copy/"))).stdout).toContain("3 added");

  for (const file of [
    { collections: collections("7d") },
    { collections: collections(), schedules: anchored },
  ]) {
    expect(await apply(file, ["--dry-run"])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/CONFLICT.*"whole\/report" has dataAnchor SCHEDULED/),
    });
  }
  expect(await apply({ collections: collections(), schedules: [report] })).toMatchObject({
    status: 0,
  });
  expect(await client.collection({ name: "whole/sales" })).toMatchObject({ keepHistory: null });
});

test("whatever a dump writes is read back as the same value", async () => {
  const pieces = [
    ...Array.from("01.e-+_:#$'\"{}<~ \n\r\t\0\x85\u2028\uFEFF🙂"),
    "${A}",
    "null",
    "true",
    "999",
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 5 });
  const values = fc.oneof(
    text,
    fc.dictionary(text, text),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  );
  const random = fc.sample(values, { seed: 1, numRuns: 3000 });
  const payload = JSON.parse(JSON.stringify([1e-7, 1e21, "1e999", { "<<": { a: 1 } }, ...random]));
  const file = fileWith(toYaml(escapeVariables({ schedules: [hourly("any", { payload })] })));
  const read: any = await readDefinitions(file);
  expect(read.definitions?.schedules[0].payload, read.message).toEqual(payload);
});

test("the JSON Schema refuses what the API's inputs lack or need", () => {
  expect(
    validate({ $schema: "x", "x-any": 1, schedules: [hourly("a", { maxAttempts: "${N}" })] }),
  ).toBe(true);
  for (const schedule of [
    hourly("a", { catchup: "ASK" }),
    hourly("a", { overlap: "NEVER" }),
    hourly("a", { maxAttempts: "2" }),
    { name: "a" },
  ])
    expect(validate({ schedules: [schedule] }), JSON.stringify(schedule)).toBe(false);
});

const GOOD = `groups:
  - { name: held/group, concurrency: 1 }
schedules:
  - { name: held/good, cadence: { every: 1h }, catchUp: REPLAY, group: held/group }
`;
const second = (...lines: string[]) =>
  `${GOOD}  - name: held/bad\n${lines.map((line) => `    ${line}\n`).join("")}`;
const SOUND = ["cadence: { every: 1h }", "catchUp: ASK"];

test.each([
  [
    second("catchUp: ASK", "cadence:", "  timeZone: UTC", "  cron: 61 * * * *"),
    /INVALID.*:9: .*minute/,
  ],
  [second("cadence: { every: 1h }"), /MISSING.*:5: .*\nChoices: /],
  [second("catchUp: ASK"), /MISSING.*:5: .*"cadence"/],
  [second("cadence:", "  cron: */5 * * * *"), /:7: .*needs quotes/],
  [second("catchUp: ASK", "cadense: { every: 1h }"), /:7: .*Did you mean "cadence"/],
  [second(...SOUND, "description: 12"), /:8: .*Put it in quotes/],
  [second(...SOUND, "since: 2026-01-01"), /:8: .*with an offset/],
  [second(...SOUND, "catchUp: ASK"), /:8: .*duplicated/],
  [second(...SOUND, "action: { command: { name: gone } }"), /NOT_FOUND.*:8: .*"gone"/],
  [second(...SOUND, "group: unknown"), /NOT_FOUND.*:8: /],
  [second(...SOUND, "payload: [1, '${NOT_SET}']"), /MISSING.*:8: The variable NOT_SET/],
  [
    second(
      ...SOUND,
      "action:",
      "  webhook:",
      "    url: http://127.0.0.1:9/",
      "    headers:",
      "      - { name: authorization, value: 'Bearer ${EMPTY}' }",
    ),
    /MISSING.*:12: The variable EMPTY is empty/,
  ],
  [`${GOOD}collections:\n  - name: c\n    keepHistory: soon\n`, /INVALID.*:7: /],
  [second(...SOUND, "payload: ${WORD:-x}"), /:8: A variable is written/],
  [second(...SOUND, "maxAttempts: ${WORD}"), /:8: maxAttempts: The variable's value does not suit/],
  [second(...SOUND, "payload: &loop [*loop]"), /OUT_OF_RANGE.*:8: /],
  [second(...SOUND, "payload: { id: 12345678901234567890 }"), /:8: .*Write it as text/],
  [second("catchUp: ASK", "cadence: { once: 2001-01-01T00:00:00Z }"), /:7: .*not in the future/],
  [`${GOOD}  - { name: held/good, cadence: { every: 2h } }\n`, /:5: .*twice/],
  [`${GOOD}  -\n`, /: Each of schedules is a mapping/],
  [`${GOOD}schedule: []\n`, /:5: "schedule" is unknown/],
  [`${GOOD}---\n${GOOD}`, /single document/],
  [GOOD.replace("concurrency", "rate"), /MISSING.*:2: /],
  [
    `${GOOD}filters:\n  - name: f\n    window: { from: now-1d, to: now, timeZone: UTC }\n    collection: none\n`,
    /NOT_FOUND.*:8: /,
  ],
  ["", /four lists/],
])("file %# is held at its line, and nothing of it is stored", async (text, message) => {
  expect(await apply(text, [], { WORD: "hunter2", EMPTY: "" })).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
  expect([await countUnder("held/"), await client.group({ name: "held/group" })]).toEqual([
    0,
    null,
  ]);
});

test("a fault past the first request's worth of schedules holds them all", async () => {
  const schedules = Array.from({ length: 1001 }, (_, at) =>
    hourly(`many/${at}`, { cadence: { every: "400d" } }),
  );
  const flawed = [...schedules, hourly("many/last", { timeout: "soon" })];
  const held = JSON.parse((await apply({ schedules: flawed }, ["--json"])).stdout);
  expect(held).toMatchObject({
    held: true,
    field: "schedules.1001.timeout",
    message: expect.stringContaining(":7016: "),
  });
  expect(await countUnder("many/")).toBe(0);
  expect(JSON.parse((await apply({ schedules }, ["--json"])).stdout)).toMatchObject({
    added: 1001,
  });
  expect(await countUnder("many/")).toBe(1001);
});

test("prunes under its prefix only, and reopens only what it pruned", async () => {
  const [kept, lacking, byHand, outside] = ["p/kept", "p/lacking", "p/by-hand", "q/outside"].map(
    (name) => hourly(name),
  );
  await apply({ schedules: [kept, lacking, byHand, outside] });
  await client.endSchedule({ name: "p/by-hand" });
  await client.pauseSchedule({ name: "p/lacking" });
  const event = await client.runSchedule({ name: "p/lacking" });
  const less = { schedules: [{ ...kept, maxAttempts: 1 }] };

  expect(await apply({}, ["--prune", "p/"])).toMatchObject({ status: 2 });
  expect(await apply(less, ["--prune", "p/"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--cancel-pending"),
  });
  expect((await client.schedule({ name: "p/kept" })).definition.maxAttempts).toBe(5);
  expect((await apply(less, ["--prune", "p/", "--cancel-pending"])).stdout).toContain(
    "- schedule p/lacking (ended)\nApplied: 1 changed, 1 ended, 0 unchanged.",
  );
  expect([await stateOf("p/lacking"), await stateOf("q/outside")]).toEqual(["ENDED", "ACTIVE"]);
  expect((await client.event({ id: (event as any).id })).status).toBe("CANCELLED");
  const dumped = await duly(["dump", "--prefix", "p/"], { DULY_URL: url });
  expect(dumped.stderr).toContain("2 ended schedules");
  expect((await apply(dumped.stdout, ["--prune", "p/"])).stdout).toBe("Applied: 1 unchanged.\n");

  expect(await apply({ schedules: [lacking, byHand] })).toEqual({
    status: 0,
    stdout: "+ schedule p/lacking (reopened)\nApplied: 1 reopened, 1 unchanged.\n",
    stderr: expect.stringMatching(/^Warning \(STILL_ENDED\): In "p\/by-hand".*duly resume\.\n$/),
  });
  expect([await stateOf("p/lacking"), await stateOf("p/by-hand")]).toEqual(["ACTIVE", "ENDED"]);
});

test("a dry run works with a read-only token, and an apply does not", async () => {
  const env = { DULY_TOKEN: "full-token-for-tests", DULY_READ_TOKEN: "read-token-for-tests" };
  const server = await startServer(["--clock", START], { env });
  const as = (DULY_TOKEN: string) => ({ DULY_URL: server.url, DULY_TOKEN });
  const file = (path: string, more = {}) => ({
    collections: [{ name: "sales" }],
    groups: [{ name: "mail", concurrency: 1 }],
    schedules: [
      hourly("hook", {
        action: { webhook: { url: `https://hooks.example/${path}`, secretUrl: true } },
      }),
      hourly("plain", more),
    ],
  });
  expect((await apply(file("real"), [], as(env.DULY_TOKEN))).status).toBe(0);

  const edited = file("stand-in", { jitter: "5s" });
  expect(await apply(edited, ["--dry-run"], as(env.DULY_READ_TOKEN))).toEqual({
    status: 0,
    stdout: '~ schedule plain\n    jitter: none -> "5s"\nDry run: 1 changed, 3 unchanged.\n',
    stderr: expect.stringContaining("SECRETS_NOT_COMPARED"),
  });
  expect(await apply(file("other"), [], as(env.DULY_READ_TOKEN))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("read-only"),
  });
});

test("a report's sendIf is checked against the file's own filter, and survives a dump", async () => {
  const window = { last: 1, unit: "DAY", includeCurrent: false, timeZone: "UTC" };
  const file = (measure: number) => ({
    filters: [
      { name: "if/day", collection: "orders", window, summary: { measures: [{ op: "COUNT" }] } },
    ],
    schedules: [
      hourly("if/report", {
        snapshotFilter: "if/day",
        anchor: "SCHEDULED",
        waitForData: "1h",
        sendIf: { measure, op: "GT", value: "0" },
      }),
    ],
  });
  expect(await apply(file(1))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no measure 1"),
  });
  expect(await client.filter({ name: "if/day" })).toBeNull();
  expect((await apply(file(0))).status).toBe(0);
  const { stdout } = await duly(["dump", "--prefix", "if/"], { DULY_URL: url });
  expect((await apply(stdout)).stdout).toBe("Applied: 2 unchanged.\n");
});
