import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import pairs from "../fixtures/tasks/expected.json" with { type: "json" };
import { FIXTURES, measure, together, writeTask } from "./support.js";

const pathsOf = (report) => report.retainers.map(({ path }) => path.join(" > "));

test("the clean twins keep exactly nothing", async () => {
  const clean = pairs.filter(({ leaks }) => !leaks).map(({ file }) => file);
  expect(await measure(together(clean))).toMatchObject({
    retainedBytes: 0,
    bufferBytes: 0,
    heapBytes: 0,
    retainers: [],
    handles: [],
  });
});

test("each leak is found, with its holder and its exact buffer bytes", async () => {
  const leaks = pairs.filter((pair) => pair.leaks);
  const file = together(leaks.map((leak) => leak.file));
  const bytesHeldBy = (report, holder) =>
    report.retainers.find(({ path }) => path.some((step) => step.startsWith(`${holder} (`)))
      ?.bytes ?? 0;

  const buffers = await measure(file, { measure: "BUFFERS" });
  expect(leaks.map(({ holder }) => bytesHeldBy(buffers, holder))).toEqual(
    leaks.map(({ bufferBytes }) => bufferBytes),
  );
  expect(buffers.retainedBytes).toBe(leaks.reduce((sum, { bufferBytes }) => sum + bufferBytes, 0));

  const all = await measure(file);
  for (const { holder, bufferBytes, heapBytesPerCycle } of leaks) {
    const perCycle = (bytesHeldBy(all, holder) - bufferBytes) / 50;
    expect(Math.abs(perCycle / heapBytesPerCycle - 1)).toBeLessThan(0.2);
  }
  expect(all.retainedBytes).toBe(all.bufferBytes + all.heapBytes);
  expect(all.retainers.reduce((sum, { bytes }) => sum + bytes, 0)).toBe(all.retainedBytes);
});

test("everyday work is not taken for a leak", async () => {
  const file = writeTask({
    "busy.mjs": `
      import { execFileSync } from "node:child_process";
      const notes = new WeakMap();
      let latest;
      export default async function run(event, { signal }) {
        latest = structuredClone(event);
        console.log(event, new Error("only printed"));
        signal.addEventListener("abort", () => latest);
        JSON.parse('{"' + event.id + '":1}');
        new RegExp(event.id).test("x");
        for (let left = Number(event.id.slice(-3)); left > 0; left--) notes.set({}, left);
        await (await fetch("data:,hello")).text();
        await new Promise((resolve) => setTimeout(resolve, 1));
        execFileSync("true");
      }`,
  });
  expect(await measure(file)).toMatchObject({ retainedBytes: 0, retainers: [] });
});

test("a signal's timeout is no leak, and has fired by the next round", async () => {
  const file = writeTask({
    "task.mjs": `const deadline = AbortSignal.timeout(600_000);
      let runs = 0, first;
      export default function run(event, { signal }) {
        const either = AbortSignal.any([signal, AbortSignal.timeout(600_000)]);
        either.throwIfAborted();
        deadline.throwIfAborted();
        first ??= AbortSignal.timeout(600_000);
        if (first.aborted !== ++runs > 10) throw new Error("It fired at the wrong time.");
      }`,
  });
  expect(await measure(file)).toMatchObject({ retainedBytes: 0 });
});

test("what waits for a week-long timeout is a leak, unless its listener is removed", async () => {
  const task = (lastLine: string) =>
    writeTask({
      "task.mjs": `export default function resize() {
        const pixels = Buffer.alloc(200_000);
        const deadline = AbortSignal.timeout(7 * 86_400_000);
        const wipe = () => pixels.fill(0);
        deadline.addEventListener("abort", wipe);
        ${lastLine}
      }`,
    });
  const allowance = { allowedBytes: 4096, allowedHandles: 0 };
  const leak = await measure(task(""), allowance);
  expect(leak.withinAllowance).toBe(false);
  expect(leak.retainedBytes).toBeGreaterThanOrEqual(50 * 200_000);
  const twin = await measure(task('deadline.removeEventListener("abort", wipe);'), allowance);
  expect(twin.withinAllowance).toBe(true);
});

test("a leak of timers has one holder", async () => {
  const file = writeTask({ "task.mjs": "export default () => void setInterval(() => {}, 1e6);" });
  const { retainers, retainedBytes } = await measure(file);
  expect(retainers[0].bytes).toBeGreaterThan(0.9 * retainedBytes);
  expect(retainers[0].path.join()).toContain("timerListMap");
});

test("a path through a TypeScript import has only names from the source", async () => {
  const file = writeTask({
    "task.ts": `import { remember } from "./store.ts";
      export default function run(event: { id: string }) { remember(event.id); }`,
    "store.ts": `const seen: string[] = [];
      export const format = (id: string) => id.trim();
      export function remember(id: string) { seen.push(id); }`,
  });
  expect((await measure(file)).retainers[0].path.slice(0, 3)).toEqual([
    "the task (function run at task.ts:2)",
    "[import] (store.ts)",
    "seen (Array)",
  ]);
});

test("a FinalizationRegistry counts for its living entries alone", async () => {
  const source = (keep) => `const registry = new FinalizationRegistry(() => {});
    const target = {};
    let runs = 0;
    export default function run() {
      for (let left = ++runs * 10; left > 0; left--) { const gone = {}; registry.register(gone, 0, gone); }
      if (${keep}) registry.register(target, "held", target);
    }`;
  const [clean, leak] = [false, true].map((keep) => writeTask({ "task.mjs": source(keep) }));
  expect(await measure(clean)).toMatchObject({ retainedBytes: 0, retainers: [] });
  const { retainers, retainedBytes } = await measure(leak);
  expect(retainers[0].path).toContain("registry (FinalizationRegistry)");
  expect(retainedBytes).toBeLessThan(50 * 200);
});

test("a path leads through exports, private fields, lists, timers and globals", async () => {
  const file = writeTask({
    "task.mjs": `import { record, shared } from "./state.mjs";
      class Pool { #idle = []; release(item) { this.#idle.push(item); } }
      const pool = new Pool();
      let newest = null, text = "", runs = 0;
      const late = [];
      export default function run(event) {
        record(runs);
        shared.push({});
        pool.release(new Date());
        newest = { older: newest };
        text += event.id;
        (globalThis.stash ??= new Set()).add([]);
        setInterval(function poll() {}, 1e6);
        if (++runs > 80) late.push({});
      }`,
    "state.mjs": `export const shared = [];
      let state = { history: [] };
      export function record(item) { state = { history: [...state.history, item] }; }`,
  });
  const task = "the task (function run at task.mjs:6)";
  expect(pathsOf(await measure(file))).toEqual(
    expect.arrayContaining([
      `${task} > shared (Array) > [index] (Object)`,
      `${task} > record (function record at state.mjs:3) > state (Object) > history (Array)`,
      `${task} > pool (Pool) > #idle (Array) > [index] (Date)`,
      `${task} > newest (Object) > older (Object), repeated`,
      `${task} > text (string)`,
      `${task} > late (Array) > [index] (Object)`,
      expect.stringMatching(/^globalThis > stash \(Set\)/),
      expect.stringMatching(/\(Timeout\), repeated/),
    ]),
  );
});

// Node's own source has the word "password".
test.each(["classified_payload", "password"])(
  "a report holds no string from the task's heap: %s",
  async (payload) => {
    const file = writeTask({
      "task.mjs": `
      const literal = "classified_literal";
      let kept;
      export default function run({ id, payload: word }) {
        kept ??= {
          byName: { [word]: [], [literal]: [] },
          bySymbol: { [Symbol.for(word)]: [] },
          byKey: new Map([[word, []]]),
          tagged: { [Symbol.toStringTag]: word, list: [] },
          instances: [],
          ofClass: new (class Socket { [word] = []; })(),
          dictionary: {},
          Made: { [word]: class {} }[word],
        };
        kept.byName[word].push(new Error(word));
        kept.byName[literal].push(word + id);
        kept.bySymbol[Symbol.for(word)].push(new RegExp(word + id));
        kept.byKey.get(word).push(Symbol(word + id));
        kept.tagged.list.push(eval("(function " + word + "() {})"));
        kept.ofClass[word].push({});
        (globalThis[word] ??= []).push({});
        kept.instances.push(new kept.Made());
        kept.dictionary[word + id] = [id];
      }`,
    });
    const report = await measure(file, { payload });
    for (const holder of ["byName", "bySymbol", "byKey", "tagged", "instances", "dictionary"]) {
      expect(pathsOf(report).join("\n")).toContain(` > ${holder} (`);
    }
    expect(JSON.stringify(report)).not.toMatch(/classified|password/);
  },
);

test("a task hears of a connection that was closed during a snapshot before it runs again", async () => {
  // It promises to keep connections for a minute, and drops them all once a snapshot is under way.
  const source = `
    let idle;
    const server = http.createServer((request, response) => {
      clearTimeout(idle);
      if (request.url === "/last") idle = setTimeout(() => server.closeIdleConnections(), 400);
      response.end("ok");
    });
    server.keepAliveTimeout = 60_000;
    server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));`;
  const server = spawn(process.execPath, ["-e", source], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void server.kill());
  const [port] = await once(server.stdout, "data");
  const file = writeTask({
    "task.mjs": `const ballast = Array.from({ length: 100_000 }, (_, at) => ({ at }));
      export default async function run({ id }) {
        const path = id.endsWith("10") ? "last" : "";
        await (await fetch("http://127.0.0.1:${Number(port)}/" + path)).text();
        return ballast.length;
      }`,
  });
  expect(await measure(file, { cycles: 5, measure: "BUFFERS" })).toMatchObject({ totalRuns: 20 });
});

test("zero cycles fit a zero allowance, even for a task that leaks", async () => {
  const report = await measure(join(FIXTURES, "async-leak.mjs"), { cycles: 0, allowedBytes: 0 });
  expect(report).toMatchObject({ retainedBytes: 0, withinAllowance: true, totalRuns: 10 });
  expect(report.warnings).toMatchObject([{ code: "NOTHING_MEASURED" }]);
});
