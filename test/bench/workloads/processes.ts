// Task files and commands that print without end or come in hundreds, beside a one-second schedule.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Server } from "../../support/process.js";
import { besideLoad } from "../lib/beside.js";
import { range, until } from "../lib/timing.js";
import type { Context, Row, Workload } from "../lib/workload.js";

const TASK_FILES = 100;

/** Runs `count` events, spread over the actions, and returns them once all have succeeded. */
async function runEvents(
  server: Server,
  actions: object[],
  count: number,
  payload: unknown = null,
) {
  const inputs = actions.map((action, index) => ({
    name: `job-${index}`,
    cadence: { every: "1000d" },
    catchUp: "REPLAY",
    timeout: "1h",
    action,
    payload,
  }));
  await server.query(
    "mutation ($inputs: [ScheduleInput!]!) { saveSchedules(inputs: $inputs) { __typename } }",
    { inputs },
  );
  for (const index of range(count)) {
    await server.query(
      `mutation { runSchedule(name: "job-${index % actions.length}") { __typename } }`,
    );
  }
  const succeeded = `{ events(where: { prefix: "job-", status: [SUCCEEDED] }) { totalCount } }`;
  await until(
    "every event",
    async () => (await server.query(succeeded)).events.totalCount === count,
    250,
  );
}

async function assertLogEnds(server: Server) {
  const { events } = await server.query(
    `{ events(where: { prefix: "job-" }) { nodes { attempts { log } } } }`,
  );
  assert.match(events.nodes[0].attempts[0].log, /last line\n$/);
}

function stalledReader(context: Context, folder: string) {
  writeFileSync(
    join(folder, "prints.mjs"),
    `export default ({ payload: megabytes }) => {
      for (let line = 0; line < megabytes * 1000; line++) console.log("word ".repeat(200));
      console.log("last line");
    }`,
  );
  return besideLoad(context, {
    subject: "MB that a task prints while the log's reader stalls",
    size: 100,
    args: ["--tasks", folder],
    async load(server, megabytes) {
      server.child.stderr.pause();
      await runEvents(server, [{ task: "prints" }], 1, megabytes);
      await assertLogEnds(server);
    },
  });
}

function loudCommand(context: Context, folder: string) {
  const script = '#!/bin/sh\nyes | head -c "${JOB_MEGABYTES}000000"; echo last line\n';
  writeFileSync(join(folder, "prints.sh"), script, { mode: 0o755 });
  return besideLoad(context, {
    subject: "MB that a command prints",
    size: 100,
    args: ["--commands", folder],
    async load(server, megabytes) {
      const env = [{ name: "JOB_MEGABYTES", value: String(megabytes) }];
      await runEvents(server, [{ command: { name: "prints.sh", env } }], 1);
      await assertLogEnds(server);
    },
  });
}

async function manyTasks(context: Context, folder: string): Promise<Row[]> {
  for (const index of range(TASK_FILES)) {
    writeFileSync(join(folder, `task-${index}.mjs`), "export default () => process.pid");
  }
  const counts: number[] = [];
  const subject = `Events over ${TASK_FILES} task files`;
  const rows = await besideLoad(context, {
    subject,
    size: 200,
    args: ["--tasks", folder],
    async load(server, count) {
      await runEvents(
        server,
        range(TASK_FILES).map((index) => ({ task: `task-${index}` })),
        count,
      );
      const pids = new Set();
      for (let after = null, more = true; more;) {
        const { events } = await server.query(
          `query ($after: String) {
            events(where: { prefix: "job-" }, first: 1000, after: $after) {
              nodes { output }
              pageInfo { hasNextPage endCursor }
            }
          }`,
          { after },
        );
        for (const { output } of events.nodes) pids.add(output);
        ({ hasNextPage: more, endCursor: after } = events.pageInfo);
      }
      counts.push(pids.size);
    },
  });
  const started = { measure: "Processes started", subject, unit: "processes", samples: counts };
  return [...rows, { ...started, better: "lower", target: `≤ ${TASK_FILES} processes` }];
}

export default {
  name: "processes",
  title: "Loud and numerous child processes",
  long: true,
  async run(context) {
    const rows: Row[] = [];
    for (const scenario of [stalledReader, loudCommand, manyTasks]) {
      const folder = mkdtempSync(join(tmpdir(), "duly-bench-"));
      try {
        rows.push(...(await scenario(context, folder)));
      } finally {
        rmSync(folder, { recursive: true, force: true });
      }
    }
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
