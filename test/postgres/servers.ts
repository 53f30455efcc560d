import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "../../src/client/index.js";
import { startServer, temporaryFolder } from "../support/process.js";

/** For `expect.poll`: long enough for a slow machine. */
export const EVENTUALLY = { timeout: 30_000, interval: 50 };

export type Node = Awaited<ReturnType<typeof serve>>;

/** A real `duly serve`, whose tasks each return `label`. */
export async function serve(db: string, { label = "", tasks = [] as string[] } = {}) {
  const folder = join(temporaryFolder(), "tasks");
  mkdirSync(folder);
  for (const task of tasks) {
    writeFileSync(join(folder, `${task}.mjs`), `export default () => ${JSON.stringify(label)};`);
  }
  const server = await startServer(["--db", db, ...(tasks.length > 0 ? ["--tasks", folder] : [])]);
  return { ...server, client: createClient({ url: `${server.url}/graphql` }) };
}

/** A schedule that only runs when it is asked to. */
export const onDemand = (name: string, task?: string) => ({
  input: {
    name,
    cadence: { once: "2999-01-01T00:00:00Z" },
    catchUp: "REPLAY" as const,
    action: task ? { task } : null,
  },
});

export async function eventsOf(node: Node, schedule: string) {
  const { events } = await node.query(
    `query ($schedule: String) {
      events(where: { schedule: $schedule }, first: 1000) {
        nodes { id origin scheduled status output attempts { number } }
      }
    }`,
    { schedule },
  );
  return events.nodes;
}

/** Subscribes, and returns the first event that is announced as succeeded. */
export async function nextSuccess({ client }: Node, schedule: string) {
  const signal = AbortSignal.timeout(EVENTUALLY.timeout);
  for await (const event of client.eventChanged({ schedule }, { signal })) {
    if (event.status === "SUCCEEDED") return event;
  }
  return null;
}
