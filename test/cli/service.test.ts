// The server among the things that a service manager or a container gives it.
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { folderWith } from "../actions/task/support.js";
import { privateAuthority } from "../support/certificates.js";
import { START } from "../support/harness.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";
import { SECRET, startReceiver } from "../support/receiver.js";

afterEach(cleanUp);

/** Runs the action once, and gives its event. */
async function runOnce(server, name: string, action: object) {
  const input = { name, action, cadence: { every: "1d" }, catchUp: "LATEST", maxAttempts: 1 };
  const { events } = await server
    .query(
      `mutation ($input: ScheduleInput!, $name: String!) {
        saveSchedule(input: $input) { __typename }
        runSchedule(name: $name) { __typename }
        advanceClock(to: "${START}") { __typename }
      }`,
      { input, name },
    )
    .then(() =>
      server.query(
        `{ events(where: { schedule: "${name}" }) { nodes { output attempts { error } } } }`,
      ),
    );
  return events.nodes[0];
}

test("passes over the DULY_PORT that Kubernetes sets for a Service named duly", async () => {
  // Without --port it would take 4000, so a later flag's mistake shows that it got past the port.
  const start = (DULY_PORT) => runCommand(["serve", "--task-memory", "x"], { env: { DULY_PORT } });
  expect((await start("tcp://10.96.0.7:80")).stderr).toContain("--task-memory");
  expect((await start("eighty")).stderr).toContain("DULY_PORT");
});

test("a server logs that it has created its database, and the next one does not", async () => {
  const db = join(temporaryFolder(), "new.db");
  async function logOfOneStart() {
    const { child, exited } = await startServer(["--db", db]);
    child.kill();
    return (await exited).stderr;
  }
  expect(await logOfOneStart()).toContain(`"db":"${db}","msg":"Created a new database"`);
  expect(await logOfOneStart()).not.toContain("Created");
});

test("a task inherits none of the server's secrets", async () => {
  const tasks = folderWith({ "env.mjs": "export default () => ({ ...process.env })" });
  const secrets = {
    DULY_DB: join(temporaryFolder(), "hunter2.db"),
    DULY_NOTIFY: "http://me:hunter2@127.0.0.1:9/alerts",
    DULY_NOTIFY_SECRET: SECRET,
    DULY_SMTP: "smtp://me:hunter2@127.0.0.1:9?from=duly@example.com",
    DULY_TOKEN: "hunter2-full",
    DULY_READ_TOKEN: "hunter2-read",
  };
  // With SQLite, PGPASSWORD can only be meant for the jobs.
  const own = { DULY_URL: "http://127.0.0.1:4000", PGPASSWORD: "the task's own" };
  const server = await startServer(["--tasks", tasks, "--clock", START], {
    env: { ...secrets, ...own },
  });
  const { output } = await runOnce(server, "env", { task: "env" });
  expect(output).toMatchObject(own);
  expect(Object.keys(output).filter((name) => name in secrets)).toEqual([]);
});

test("delivers over HTTPS only to a certificate of a trusted authority, for that name", async () => {
  const [trusted, unknown] = [1, 2].map(() => privateAuthority(temporaryFolder()));
  const server = await startServer(["--clock", START], {
    env: { NODE_EXTRA_CA_CERTS: trusted.file },
  });
  async function deliver(name: string, { tls }) {
    const receiver = await startReceiver([], { tls });
    onTestFinished(() => receiver.close());
    const webhook = { url: `https://localhost:${receiver.port}/hook`, secret: SECRET };
    const { attempts } = await runOnce(server, name, { webhook });
    return [attempts[0].error, receiver.deliveries.map(({ verified }) => verified)];
  }
  expect(await deliver("right", trusted.issue("localhost"))).toEqual([null, [true]]);
  expect(await deliver("other-name", trusted.issue("shop.test"))).toEqual([
    expect.stringContaining("its certificate is for another name"),
    [],
  ]);
  expect(await deliver("other-authority", unknown.issue("localhost"))).toEqual([
    expect.stringContaining("NODE_EXTRA_CA_CERTS"),
    [],
  ]);
});
