import assert from "node:assert/strict";
import { request } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { LIMITS } from "../../../src/base/limits.js";
import { packageFile } from "../../../src/base/package-files.js";
import { cleanUp, type Server, startServer } from "../../support/process.js";
import { peakMegabytes } from "../lib/beside.js";

interface Case {
  subject: string;
  /** What the refusal must say. */
  names: RegExp;
  body(): string | Iterable<Buffer>;
  prepare?(server: Server): Promise<unknown>;
}

const START = "2026-01-01T00:00:00Z";
const HELD = "... on Held { reason message }";
const SAVE = `mutation ($input: ScheduleInput!) { saveSchedule(input: $input) { ${HELD} } }`;

const times = <Item>(length: number, item: (n: number) => Item) =>
  Array.from({ length }, (_, n) => item(n));
const json = (query: string, variables = {}) => JSON.stringify({ query, variables });
const input = (changes = {}) => ({
  name: "a",
  cadence: { every: "1s" },
  catchUp: "REPLAY",
  ...changes,
});
const save = (changes: object) => json(SAVE, { input: input(changes) });
const saveOne = (server: Server) => server.query(SAVE, { input: input() });
const overLimit = (subject: string, names: RegExp, body: Case["body"], prepare?: Case["prepare"]) =>
  ({ subject, names, body, prepare }) satisfies Case;

async function saveHundred(server: Server) {
  for (const name of times(100, String)) await server.query(SAVE, { input: input({ name }) });
}

/** Ten times each limit. Where that would pass the body limit first, as much as fits in a body. */
const CASES = [
  overLimit("Body", /16 MiB/, () => " ".repeat(10 * LIMITS.bodyBytes)),
  overLimit("Body of unknown length", /16 MiB/, () => Array(160).fill(Buffer.alloc(2 ** 20, " "))),
  overLimit("Objects in a body", /2,000,000/, () => `{"variables":{"a":[${"{},".repeat(5e6)}{}]}}`),
  overLimit("Query depth", /depth limit of 15/, () =>
    json(`${"{ a ".repeat(150)}${"}".repeat(150)}`),
  ),
  overLimit("Aliases", /100 aliases/, () =>
    json(`{ ${times(1000, (n) => `a${n}: tasks`).join(" ")} }`),
  ),
  overLimit("Query tokens", /250,000 tokens/, () => json(`{ a(b: [${"1 ".repeat(2.5e6)}]) }`)),
  overLimit("Query lines", /250,000 lines/, () => json(`${"#\n".repeat(2.5e6)}{ tasks }`)),
  overLimit("Query fields", /10,000 fields/, () =>
    json(`{ ${times(1e5, (n) => `a${n}`).join(" ")} }`),
  ),
  overLimit("Doubling fragments", /comparisons/, () =>
    json(
      `{ ...F0 } ${times(40, (n) => `fragment F${n} on Query { ...F${n + 1} ...F${n + 1} }`).join(" ")}`,
    ),
  ),
  overLimit(
    "Rows in a reply",
    /50,000 rows/,
    () => {
      const page = 'triggers(to: "2026-01-02T00:00:00Z", first: 1000) { nodes { scheduled } }';
      return json(`{ schedules { nodes { ${times(5, (n) => `a${n}: ${page}`).join(" ")} } } }`);
    },
    saveHundred,
  ),
  overLimit("Page", /1,000/, () => json("{ schedules(first: 10000) { totalCount } }")),
  overLimit("saveSchedules", /1,000/, () =>
    json(`mutation ($inputs: [ScheduleInput!]!) { saveSchedules(inputs: $inputs) { ${HELD} } }`, {
      inputs: times(10_000, (n) => input({ name: `s${n}` })),
    }),
  ),
  overLimit("previewCadence", /1,000/, () =>
    json(`{ previewCadence(cadence: { every: "1s" }, count: 10000) { ${HELD} } }`),
  ),
  overLimit("Dry-run triggers", /100,000/, () =>
    json(`query ($input: CatchUpInput!) { catchUp(input: $input) { ${HELD} } }`, {
      input: { mode: "replay", triggers: times(1e6, Number), pause: 0, resume: 1e6, interval: 1 },
    }),
  ),
  overLimit("Dry-run records", /100,000/, () =>
    json(`query ($input: SelectionInput!) { selection(input: $input) { ${HELD} } }`, {
      input: { savedDay: 1, executedDay: 1, records: times(950_000, () => ({ id: 1, day: 1 })) },
    }),
  ),
  overLimit("saveRecords", /100,000/, () =>
    json(
      `mutation ($records: [RecordInput!]!) { saveRecords(collection: "a", records: $records) { ${HELD} } }`,
      {
        records: times(440_000, (n) => ({ key: String(n), time: "2026-01-01" })),
      },
    ),
  ),
  overLimit(
    "Backfill",
    /100,000/,
    () =>
      json(
        `mutation { backfillSchedule(name: "a", from: "2025-12-20T10:13:20Z", to: "${START}") { ${HELD} } }`,
      ),
    saveOne,
  ),
  overLimit("Payload size", /256 KiB/, () => save({ payload: "x".repeat(10 * LIMITS.jsonBytes) })),
  overLimit("Payload depth", /32 levels/, () =>
    save({ payload: JSON.parse("[".repeat(320) + "]".repeat(320)) }),
  ),
  overLimit("Name", /200 characters/, () => save({ name: "é".repeat(2000) })),
  overLimit("Retention cycles", /100,000/, () =>
    json(
      `mutation { checkRetention(input: { task: "invoice", cycles: 1000000, allowedBytes: 0, measure: BUFFERS }) { ${HELD} } }`,
    ),
  ),
];

/** Returns as the reply ends, whether or not all of the body has been sent. */
function post(url: string, body: Buffer | Iterable<Buffer>): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers: { "content-type": "application/json" } };
    const outgoing = request(`${url}/graphql`, options, (reply) => resolve(text(reply)));
    outgoing.on("error", reject);
    if (Buffer.isBuffer(body)) outgoing.end(body);
    else Readable.from(body).pipe(outgoing);
  });
}

async function measure({ subject, names, ...steps }: Case, repeats: number) {
  const tasks = packageFile("docs/examples/tasks");
  const server = await startServer(["--clock", START, "--tasks", tasks]);
  await server.query("{ tasks }");
  await steps.prepare?.(server);
  const made = steps.body();
  const body = typeof made === "string" ? Buffer.from(made) : made;

  const samples: number[] = [];
  while (samples.length < repeats) {
    const started = performance.now();
    const reply = await post(server.url, body);
    samples.push(performance.now() - started);
    assert.match(reply, /"errors"|OUT_OF_RANGE/, `${subject} was not refused`);
    assert.match(reply, names, `${subject}: ${reply.slice(0, 300)}`);
  }
  const peak = await peakMegabytes(server);
  await server.query("{ tasks }");
  const row = { subject, better: "lower" } as const;
  return [
    { ...row, measure: "Time to refusal", unit: "ms", samples, target: "< 1000 ms" },
    { ...row, measure: "Peak memory", unit: "MB", samples: [peak], target: "< 400 MB" },
  ];
}

export default {
  name: "limits",
  title: "Input at ten times each limit, on a new server for each",
  async run({ quick }: { quick: boolean }) {
    const rows = [];
    for (const each of CASES) rows.push(...(await measure(each, quick ? 1 : 3).finally(cleanUp)));
    return rows.sort((a, b) => b.measure.localeCompare(a.measure));
  },
};
