import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { readCheckFlags } from "../../src/cli/check-flags.js";
import { scratchFolder } from "../support/harness.js";
import { cleanUp, runCommand } from "../support/process.js";
import { FIXTURES, writeTask } from "./support.js";

afterEach(cleanUp);

const FLAGS = ["--cycles", "50", "--allowed-bytes", "50", "--measure", "buffers"];

test("a leak exits with 1 and prints its path, with no database", async () => {
  const cwd = scratchFolder();
  const { status, stdout, stderr } = await runCommand(
    ["check", join(FIXTURES, "buffer-leak.mjs"), ...FLAGS],
    { cwd },
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(/Really running .* 110 times/);
  expect(stdout).toContain("Failed: 50 cycles kept 100 bytes, over the allowance of 50 bytes.");
  expect(stdout).toContain("100 bytes in 50 objects");
  expect(stdout).toContain("> keptBuffers (Array)");
  expect(readdirSync(cwd)).toEqual([]);
});

test("a TypeScript task's printing does not spoil the JSON", async () => {
  const file = writeTask({
    "noisy.ts": `import { writeSync } from "node:fs";
      export default (event: { origin: string; payload: { word: string } }): void => {
        console.log(event.origin, event.payload.word, process.env.DULY_TOKEN);
        writeSync(1, "raw\\n");
      };`,
  });
  const args = ["check", file, ...FLAGS, "--json", "--payload", '{"word":"hello"}'];
  const { status, stdout, stderr } = await runCommand(args, { env: { DULY_TOKEN: "made-up" } });
  expect(JSON.parse(stdout)).toMatchObject({
    task: "noisy",
    retainedBytes: 0,
    heapBytes: 0,
    measure: "BUFFERS",
    checkedAt: expect.stringMatching(/Z$/),
  });
  expect(stderr.match(/CHECK hello undefined/g)).toHaveLength(110);
  expect(status).toBe(0);
});

test.each(["module", "commonjs"])(
  "a path has a TypeScript file's own lines, in a %s package",
  async (type) => {
    const file = writeTask({
      "my task.ts": `interface Order { id: number }
      const callbacks: (() => Order)[] = [];

      export default function remember(): void {
        const order: Order = { id: 1 };
        callbacks.push(() => order);
      }`,
      "package.json": JSON.stringify({ type }),
    });
    const flags = ["--cycles=50", "--allowed-bytes=0", "--measure=heap-and-buffers", "--json"];
    const { stdout } = await runCommand(["check", file, ...flags]);
    expect(JSON.parse(stdout).retainers[0].path.slice(0, 3)).toEqual([
      "the task (function remember at my task.ts:4)",
      "callbacks (Array)",
      "[index] (function at my task.ts:6)",
    ]);
  },
);

test("without an allowance it exits with 2, and nothing runs", async () => {
  const file = writeTask({ "task.mjs": `console.error("ran"); export default () => {};` });
  const { status, stdout, stderr } = await runCommand([
    "check",
    file,
    "--cycles=5",
    "--measure=buffers",
    "--json",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    held: true,
    reason: "MISSING",
    field: "allowedBytes",
  });
  expect({ status, stderr }).toEqual({ status: 2, stderr: "" });
});

const GOOD = {
  cycles: "5",
  allowedBytes: "4KiB",
  measure: "buffers",
  timeout: "5s",
  maxMemory: "256MiB",
};
const EMPTY = join(FIXTURES, "empty-clean.mjs");

test("sizes and durations are read with their units", () => {
  expect(readCheckFlags(EMPTY, GOOD)).toMatchObject({
    check: { task: "empty-clean", allowedBytes: 4096 },
    timeoutMs: 5000,
    maxMemoryBytes: 268_435_456,
  });
});

test.each([
  [{ cycles: undefined }, "MISSING", "--cycles"],
  [{ cycles: "" }, "INVALID", "--cycles"],
  [{ cycles: "1.5" }, "INVALID", "--cycles"],
  [{ cycles: "100001" }, "OUT_OF_RANGE", "100,000"],
  [{ allowedBytes: "-1" }, "OUT_OF_RANGE", "--allowed-bytes"],
  [{ allowedBytes: "1M" }, "INVALID", "--allowed-bytes"],
  [{ measure: undefined }, "MISSING", "--measure"],
  [{ measure: "rss" }, "INVALID", "--measure"],
  [{ payload: "{" }, "INVALID", "--payload"],
  [{ timeout: "61m" }, "OUT_OF_RANGE", "1 hour"],
  [{ allowedHandles: "-1" }, "OUT_OF_RANGE", "--allowed-handles"],
  [{ window: "last week" }, "INVALID", "--window"],
  [{ window: '{"from":"now-1w/w","to":"now/w"}' }, "MISSING", "--window"],
  [{ window: '{"form":"now"}' }, "INVALID", '"form"'],
  [{ snapshot: '{"id":"a","count":"2"}' }, "INVALID", "--snapshot"],
  [{ maxMemory: "3GiB" }, "OUT_OF_RANGE", "2 GiB"],
  [{ maxMemory: "256" }, "OUT_OF_RANGE", "--max-memory"],
])("%j is held as %s", (change, reason, words) => {
  expect(readCheckFlags(EMPTY, { ...GOOD, ...change })).toMatchObject({
    reason,
    message: expect.stringContaining(words),
  });
});

test("a path that is no task file is held", () => {
  expect(readCheckFlags(join(FIXTURES, "absent.mjs"), GOOD)).toMatchObject({ reason: "NOT_FOUND" });
  expect(readCheckFlags(join(FIXTURES, "expected.json"), GOOD)).toMatchObject({
    reason: "INVALID",
  });
});
