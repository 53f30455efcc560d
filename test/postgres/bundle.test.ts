import { execFile, execFileSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { newDatabase, scratchFolder } from "../support/harness.js";

/** Uses each library that Duly loads late. */
const PROGRAM = `
  import { createDuly } from "duly";
  async function main() {
    const duly = await createDuly({
      db: process.argv[2],
      clock: "2026-01-01T00:00:00Z",
      tasks: { greet: ({ schedule }) => "hello " + schedule },
    });
    const words = [];
    const cadences = {
      cron: { cron: "*/20 9 * * *", timeZone: "UTC" },
      rrule: { rrule: "FREQ=MONTHLY;BYDAY=1TH", timeZone: "UTC", start: "2026-01-01T08:00:00Z" },
    };
    for (const [name, cadence] of Object.entries(cadences)) {
      await duly.client.saveSchedule({ input: { name, cadence, catchUp: "REPLAY", action: { task: "greet" } } });
      words.push((await duly.client.previewCadence({ cadence })).inWords);
    }
    await duly.client.advanceClock({ to: "2026-01-01T09:00:00Z" });
    const get = (path, headers) => duly.fetch(new Request("http://localhost/" + path, { headers }));
    const page = await (await get("")).text();
    console.log(JSON.stringify({
      words,
      zone: (await duly.client.previewCadence({ cadence: { cron: "@daily", timeZone: "Tokyo Standard Time" } })).choices,
      outputs: (await duly.client.request("{ events { nodes { output } } }")).events.nodes,
      script: (await get(/src="([^"]+)"/.exec(page)[1])).headers.get("content-type"),
      metrics: (await get("metrics")).status,
      playground: await (await get("graphql", { accept: "text/html" })).text(),
      files: await createDuly({ db: process.argv[2], tasks: process.argv[3] }).catch((error) => error.message),
    }));
    await duly.close();
  }
  void main();`;

const REQUIRE =
  'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';

beforeAll(() => void execFileSync("npm", ["run", "--silent", "build:console"]));

test.each([
  ["app.cjs", { format: "cjs" }],
  ["app.mjs", { format: "esm", banner: { js: REQUIRE }, external: ["better-sqlite3"] }],
])("the bundle %s runs with no node_modules, console included", async (name, options) => {
  const folder = scratchFolder();
  await build({
    stdin: { contents: PROGRAM, resolveDir: packageFile("") },
    outfile: join(folder, name),
    bundle: true,
    platform: "node",
    logLevel: "error",
    ...options,
  });
  const args = [name, newDatabase(), packageFile("docs/examples/tasks")];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder, env: {} });
  expect(JSON.parse(stdout)).toEqual({
    words: [expect.stringContaining("09:"), expect.stringContaining("Thursday")],
    zone: ["Asia/Tokyo"],
    outputs: [{ output: "hello rrule" }, { output: "hello cron" }],
    script: "text/javascript; charset=utf-8",
    metrics: 200,
    playground: expect.stringContaining("not part of a bundle"),
    files: expect.stringContaining('Mark "duly" as external'),
  });
});
