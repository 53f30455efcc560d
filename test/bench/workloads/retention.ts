import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../../src/base/package-files.js";
import type { Context, Release, Row } from "../lib/workload.js";

const FIXTURES = packageFile("test/fixtures/tasks");
const HANDLES = packageFile("test/fixtures/handles");

const SMALL_CHECK = ["--cycles=50", "--allowed-bytes=255", "--measure=heap-and-buffers", "--json"];
const CHECK_TIME = { subject: "Duly", unit: "s", better: "lower", target: "< 2 s" } as const;

const SNAPSHOT_SCRIPT = `
  class Needle {}
  const [count, file] = process.argv.slice(2);
  globalThis.orders = Array.from({ length: Number(count) }, (_, id) => ({ id, name: "order " + id, lines: [{ id }] }));
  globalThis.haystack = [new Needle()];
  require("node:v8").writeHeapSnapshot(file);`;

function node(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: packageFile("."),
    encoding: "utf8",
  });
  assert(status === 0 || stdout !== "", stderr);
  return stdout;
}

function timedCheck(root: string, file: string, flags: string[]) {
  const started = performance.now();
  const report = JSON.parse(node(join(root, "dist/cli/main.js"), "check", file, ...flags));
  return { report, seconds: (performance.now() - started) / 1000 };
}

/**
 * Every leak and its clean twin, each time with the same verdict, or the workload fails.
 * An earlier release takes turns with this one, and must read the same bytes.
 */
function checkEveryPair(repeats: number, earlier: Release | null): Row[] {
  const [now, before] = [[], []];
  const pairs = JSON.parse(readFileSync(join(FIXTURES, "expected.json"), "utf8"));
  for (const { file, leaks, bufferBytes, holder } of pairs) {
    for (let repeat = 0; repeat < repeats; repeat++) {
      const { report, seconds } = timedCheck(packageFile("."), join(FIXTURES, file), SMALL_CHECK);
      now.push(seconds);
      assert.equal(report.withinAllowance, !leaks, file);
      assert.equal(report.bufferBytes, bufferBytes, file);
      if (leaks) assert.match(report.retainers[0].path.join(), new RegExp(holder), file);
      if (!earlier || repeat >= 3) continue;
      const old = timedCheck(earlier.root, join(FIXTURES, file), SMALL_CHECK);
      before.push(old.seconds);
      assert.equal(report.retainedBytes, old.report.retainedBytes, file);
    }
  }
  const row = { ...CHECK_TIME, measure: "duly check on a small task, 50 cycles", samples: now };
  if (!earlier) return [row];
  const beside = { ...row, measure: "The same, beside an earlier release" };
  return [
    row,
    { ...beside, baseline: earlier.label, target: "≤ 1.2×" },
    { ...beside, subject: earlier.label, samples: before, target: undefined },
  ];
}

/** The same for handles and Blobs: each time the exact count and line, and nothing in the twin. */
function checkHandlePairs(repeats: number): Row {
  const cycles = 5;
  const flags = [
    `--cycles=${cycles}`,
    "--allowed-bytes=0",
    "--allowed-handles=0",
    "--measure=buffers",
    "--json",
  ];
  const samples = [];
  const expectEachTime = (file: string, expected: object) => {
    for (let repeat = 0; repeat < repeats; repeat++) {
      const { report, seconds } = timedCheck(packageFile("."), join(HANDLES, file), flags);
      const { withinAllowance, bufferBytes, handles } = report;
      assert.deepEqual({ file, withinAllowance, bufferBytes, handles }, { file, ...expected });
      samples.push(seconds);
    }
  };
  const clean = { withinAllowance: true, bufferBytes: 0, handles: [] };
  const pairs = JSON.parse(readFileSync(join(HANDLES, "expected.json"), "utf8"));
  for (const { pair, kind, lines, bufferBytes = 0 } of pairs) {
    const file = `${pair}-leak.mjs`;
    const handles = lines.map((line) => ({ kind, count: cycles, openedAt: `${file}:${line}` }));
    expectEachTime(file, { withinAllowance: false, bufferBytes: cycles * bufferBytes, handles });
    expectEachTime(`${pair}-clean.mjs`, clean);
  }
  expectEachTime("pool-clean.mjs", clean);
  return { ...CHECK_TIME, measure: `A task that opens handles, ${cycles} cycles`, samples };
}

/** Its compiler is loaded into the measured process, and makes each snapshot larger. */
function checkTypeScript(folder: string, repeats: number): Row {
  const file = join(folder, "task.ts");
  writeFileSync(file, "const ids: string[] = []; export default (event) => ids.push(event.id);");
  const samples = Array.from({ length: repeats }, () => {
    const started = performance.now();
    const report = JSON.parse(node("dist/cli/main.js", "check", file, ...SMALL_CHECK));
    assert.match(report.retainers[0].path.join(), /ids/);
    return (performance.now() - started) / 1000;
  });
  return { ...CHECK_TIME, measure: "The same in TypeScript", samples };
}

function checkOwnScheduler(cycles: number): Row {
  const flags = [`--cycles=${cycles}`, "--allowed-bytes=0", "--measure=heap-and-buffers", "--json"];
  const task = "test/retention/own-scheduler.task.mjs";
  const report = JSON.parse(node("dist/cli/main.js", "check", task, ...flags));
  assert(!report.held, report.message);
  return {
    measure: `Kept by Duly's own planner and dispatcher, ${cycles} cycles`,
    subject: "Duly",
    unit: "bytes per cycle",
    samples: [report.retainedBytes / cycles],
    better: "lower",
    target: "< 8 bytes per cycle",
  };
}

function compareReaders(folder: string, size: string, orders: number, repeats: number): Row[] {
  const script = join(folder, "snapshot.cjs");
  const snapshot = join(folder, `${size}.heapsnapshot`);
  writeFileSync(script, SNAPSHOT_SCRIPT);
  node(script, String(orders), snapshot);
  const samples = { duly: [], memlab: [] };
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const [reader, times] of Object.entries(samples)) {
      const args = ["--import=tsx", "test/bench/retention/reach-path.ts", reader, snapshot, script];
      const { milliseconds, path } = JSON.parse(node(...args));
      assert.match(path.join(), /haystack/, reader);
      times.push(milliseconds);
    }
  }
  const megabytes = Math.round(statSync(snapshot).size / 1e6);
  const row = {
    measure: `To a retainer path, ${size} snapshot (${megabytes} MB)`,
    unit: "ms",
    better: "lower" as const,
  };
  return [
    {
      ...row,
      subject: "Duly",
      samples: samples.duly,
      baseline: "@memlab/core",
      target: "≤ 0.5×",
    },
    { ...row, subject: "@memlab/core", samples: samples.memlab },
  ];
}

export default {
  name: "retention",
  title: "Retention checks",
  async run({ quick, earlier }: Context) {
    const folder = mkdtempSync(join(tmpdir(), "duly-bench-"));
    try {
      return [
        ...checkEveryPair(quick ? 1 : 10, earlier),
        checkHandlePairs(quick ? 1 : 10),
        checkTypeScript(folder, quick ? 1 : 10),
        checkOwnScheduler(quick ? 150 : 1000),
        ...compareReaders(folder, "small", 0, quick ? 3 : 7),
        ...compareReaders(folder, "large", quick ? 100_000 : 400_000, quick ? 1 : 3),
      ];
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  },
};
