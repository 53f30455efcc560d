// The examples that need a setting around them. Another service's address becomes one on loopback.
import { afterEach, expect, onTestFinished, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { duly, scriptsFolder } from "../cli/support.js";
import { ok, START } from "../support/harness.js";
import { startMailServer } from "../support/mail-server.js";
import {
  blockWith,
  filesOf,
  linesOf,
  projectWith,
  runExcerpt,
  serveBy,
  textOf,
} from "../support/manual.js";
import { cleanUp, startServer } from "../support/process.js";
import { type Answer, startReceiver } from "../support/receiver.js";

afterEach(cleanUp);

const WEB_ADDRESS = /https?:\/\/[^\s"']+/g;

/** Serves these task files. `run` makes one attempt of a task, and returns its event. */
async function serveTasks(blocks: string[], answers: Answer[]) {
  const service = await startReceiver(answers);
  onTestFinished(service.close);
  const cwd = projectWith(filesOf(blocks.map((code) => code.replace(WEB_ADDRESS, service.url))));
  const server = await startServer(["--tasks", "tasks", "--clock", START], { cwd });
  const client = createClient({ url: `${server.url}/graphql` });
  async function run(task: string) {
    const settings = { cadence: { onDemand: true }, action: { task }, payload: { plan: "gold" } };
    ok(await client.saveSchedule({ input: { name: task, ...settings } }));
    const { id } = ok(await client.runSchedule({ name: task }));
    ok(await client.advanceClock({ to: START }));
    return client.event({ id });
  }
  return { client, run, deliveries: service.deliveries };
}

test("the task files of tasks.md bill, fail for good, and retry later", async () => {
  const invoiced: Answer = (response) => response.end('{ "number": 7 }');
  const tasks = [
    blockWith("docs/tasks.md", "tasks/invoice.mjs"),
    blockWith("docs/tasks.md", "tasks/charge.mjs"),
  ];
  const { run, deliveries } = await serveTasks(tasks, [invoiced, 402, 429]);
  const invoice = await run("invoice");
  expect(invoice).toMatchObject({ status: "SUCCEEDED", output: { number: 7 } });
  expect(deliveries[0]).toMatchObject({
    headers: { "idempotency-key": invoice.id },
    body: { period: invoice.scheduled, plan: "gold" },
  });
  expect(await run("charge")).toMatchObject({ status: "FAILED" });
  expect(await run("charge")).toMatchObject({
    status: "PENDING",
    nextAttemptAt: "2026-01-01T00:02:00.000Z",
  });
});

test("the task of elsewhere.md stays open until either call finishes it", async () => {
  const task = blockWith("docs/elsewhere.md", "tasks/render.mjs");
  const { client, run, deliveries } = await serveTasks([task], []);
  const events = [];
  for (const call of linesOf(blockWith("docs/elsewhere.md", "finishAttempt"))) {
    const { id, status } = await run("render");
    expect(status).toBe("RUNNING");
    await runExcerpt(call, { client, token: deliveries.at(-1).body.token });
    events.push(await client.event({ id }));
  }
  expect(events).toMatchObject([
    { status: "SUCCEEDED", output: { frames: 1440 } },
    { status: "PENDING", attempts: [{ error: "The disk is full." }] },
  ]);
});

const alertCommands = [
  blockWith("docs/alerts.md", "--notify 'slack"),
  blockWith("docs/alerts.md", "DULY_NOTIFY_SECRET"),
  blockWith("docs/alerts.md", "discord+"),
  blockWith("docs/alerts.md", "DULY_NOTIFY='smtp"),
];

test.each(alertCommands)(
  "command %# of alerts.md reports the outage of health.md",
  async (line) => {
    const [receiver, mailbox] = [await startReceiver(), await startMailServer()];
    onTestFinished(receiver.close);
    const script = line
      .replace(WEB_ADDRESS, receiver.url)
      .replace(/(?<=smtp:\/\/)[^?]+/, `127.0.0.1:${mailbox.port}`);
    const server = await serveBy(script, ["--clock", START]);
    await server.query(blockWith("docs/health.md", "saveSchedule"));
    const destinations = [
      ...(line.includes("https:") ? [receiver.deliveries] : []),
      ...(line.includes("smtp:") ? [mailbox.messages] : []),
    ];
    expect(destinations).not.toEqual([]);
    for (const received of destinations)
      await expect.poll(() => JSON.stringify(received)).toContain("has missed work");
  },
);

test("commands.md shows the command that its example runs", () => {
  expect(blockWith("docs/commands.md", "#!/bin/sh")).toBe(
    textOf("docs/examples/commands/greet.sh"),
  );
});

test("application.md quotes the example application as it is", () => {
  const unindented = (text: string) => text.replace(/^ +/gm, "");
  const excerpts = {
    "app.ts": blockWith("docs/application.md", "defineApp"),
    "web.ts": blockWith("docs/application.md", "run: false"),
    "users.ts": blockWith("docs/application.md", "duly.enqueue"),
    "worker.ts": blockWith("docs/application.md", "SIGTERM"),
  };
  for (const [file, code] of Object.entries(excerpts))
    expect(unindented(textOf(`docs/examples/app/${file}`))).toContain(unindented(code));
});

test("the commands of billing.md work, in their order, for a customer whose card is declined", async () => {
  const commands = scriptsFolder({ charge: "exit 1" });
  const { url } = await startServer(["--commands", commands, "--clock", START]);
  const client = createClient({ url: `${url}/graphql` });
  const settings = { cadence: { every: "1d" }, catchUp: "REPLAY", maxAttempts: 1 } as const;
  const action = { command: { name: "charge" } };
  ok(await client.saveSchedule({ input: { name: "billing/acme", action, ...settings } }));
  const { id } = ok(await client.runSchedule({ name: "billing/acme" }));

  const page = textOf("docs/billing.md");
  for (const [, line] of page.split("## From a terminal")[1].matchAll(/`duly (.*?)`/g)) {
    ok(await client.advanceClock({ to: START }));
    const args = line.replace("EVENT_ID", id).replace("INSTANT", "2026-01-05T00:00:00Z");
    const { status, stderr } = await duly(args.split(" "), { DULY_URL: url });
    expect(status, `${line}\n${stderr}`).toBe(line.startsWith("status") ? 1 : 0);
  }
  expect(await client.schedule({ name: "billing/acme" })).toMatchObject({ state: "ENDED" });
});
