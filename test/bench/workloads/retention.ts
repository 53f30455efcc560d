import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../../src/base/package-files.js";
import type { Row } from "../lib/workload.js";

const FIXTURES = packageFile("test/fixtures/tasks");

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

/** Every leak and its clean twin, each time with the same verdict, or the workload fails. */
function checkEveryPair(repeats: number): Row {
  const seconds = [];
  const pairs = JSON.parse(readFileSync(join(FIXTURES, "expected.json"), "utf8"));
  for (const { file, leaks, bufferBytes, holder } of pairs) {
    for (let repeat = 0; repeat < repeats; repeat++) {
      const started = performance.now();
      const report = JSON.parse(
        node("dist/cli/main.js", "check", join(FIXTURES, file), ...SMALL_CHECK),
      );
      seconds.push((performance.now() - started) / 1000);
      assert.equal(report.withinAllowance, !leaks, file);
      assert.equal(report.bufferBytes, bufferBytes, file);
      if (leaks) assert.match(report.retainers[0].path.join(), new RegExp(holder), file);
    }
  }
  return { ...CHECK_TIME, measure: "duly check on a small task, 50 cycles", samples: seconds };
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
  async run({ quick }: { quick: boolean }) {
    const folder = mkdtempSync(join(tmpdir(), "duly-bench-"));
    try {
      return [
        checkEveryPair(quick ? 1 : 10),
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
