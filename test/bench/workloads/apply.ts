import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageFile } from "../../../src/base/package-files.js";
import { databases } from "../lib/contenders.js";
import { serve } from "../lib/serve.js";
import { type Store, withStore } from "../lib/store.js";
import type { Row, Workload } from "../lib/workload.js";

/** The whole command, from the start of its process. */
async function time(origin: string, ...args: string[]) {
  const command = [packageFile("dist/cli/main.js"), ...args, "--url", origin];
  const started = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, command, { maxBuffer: 2 ** 28 });
  return { stdout, seconds: (performance.now() - started) / 1000 };
}

const customer = (index: number) => `
  - name: invoice/${index}
    cadence:
      cron: "${index % 60} 9 ${1 + (index % 28)} * *"
      timeZone: Europe/Berlin
    catchUp: REPLAY
    payload: { customer: ${index}, plan: standard }`;

async function measure(store: Store, count: number) {
  const file = join(store.folder, "duly.yaml");
  writeFileSync(
    file,
    `schedules:${Array.from({ length: count }, (_, at) => customer(at)).join("")}`,
  );
  const { origin, stop } = await serve(store);
  const apply = async (outcome: string) => {
    const { stdout, seconds } = await time(origin, "apply", file, "--json");
    assert.equal(JSON.parse(stdout)[outcome], count);
    return seconds;
  };
  try {
    const first = await apply("added");
    const dump = await time(origin, "dump");
    // The dump is the longer file, since it has every default.
    writeFileSync(file, dump.stdout);
    const unchanged = [];
    while (unchanged.length < 3) unchanged.push(await apply("unchanged"));
    return { first: [first], dump: [dump.seconds], unchanged };
  } finally {
    await stop();
  }
}

const MEASURES = {
  unchanged: { measure: "Apply, all unchanged", target: "< 5 s" },
  first: { measure: "Apply, all new" },
  dump: { measure: "Dump" },
};

export default {
  name: "apply",
  title: "duly apply and duly dump of 10,000 schedules, as YAML",
  async run(context) {
    const results = [];
    for (const { name, url } of databases(context)) {
      const samples = await withStore(url, (store) =>
        measure(store, context.quick ? 1500 : 10_000),
      );
      results.push({ subject: name, samples });
    }
    return Object.entries(MEASURES).flatMap(([key, row]): Row[] =>
      results.map(({ subject, samples }) => ({
        ...row,
        subject,
        unit: "s",
        better: "lower",
        samples: samples[key],
      })),
    );
  },
} satisfies Workload;
