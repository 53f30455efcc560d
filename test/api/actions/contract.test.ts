// What every kind of action must do. A new kind adds an entry to KINDS.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openApp } from "../../../src/app/app.js";
import { createClient } from "../../../src/client/index.js";
import { commandsWith, folderWith } from "../../actions/task/support.js";
import { minute, ok } from "../../support/harness.js";
import { startMailServer } from "../../support/mail-server.js";
import { receiverAnswering, SOON, startWithLog } from "./support.js";

function taskFiles() {
  const tasks = folderWith({
    "fine.mjs": "export default () => {}",
    "broken.mjs": "export default () => { throw new Error('broken') }",
    "hangs.mjs": `import fs from "node:fs";
      export default (_, { signal }) => new Promise((_, fail) => {
        fs.writeFileSync(new URL("began", import.meta.url), "");
        signal.onabort = () => fail(signal.reason);
        setInterval(() => {}, 1000);
      })`,
  });
  return { options: { tasks }, hasBegun: () => existsSync(join(tasks, "began")) };
}

/** Gives the server a filter, and each schedule that is saved a report on it. */
async function withReport(duly) {
  ok(await duly.client.saveCollection({ name: "sales" }));
  const window = { from: "now-1d", to: "now", timeZone: "UTC" };
  ok(await duly.client.saveFilter({ input: { name: "day", collection: "sales", window } }));
  const report = { snapshotFilter: "day", anchor: "SCHEDULED" };
  return { ...duly, save: (name, action, more) => duly.save(name, action, { ...report, ...more }) };
}

/** For each kind: the server's options, an input for each behaviour, and when `hangs` has begun. */
const KINDS = {
  task: async () => ({
    ...taskFiles(),
    inputs: { succeeds: "fine", fails: "broken", hangs: "hangs", invalid: "absent" },
    needsOptions: true,
  }),
  webhook: async () => {
    const receiver = await receiverAnswering();
    receiver.otherwise = (response, { path }) =>
      path.endsWith("hangs") || response.writeHead(path.endsWith("fails") ? 500 : 204).end();
    const to = (path) => ({ url: `${receiver.url}/${path}` });
    return {
      options: {},
      hasBegun: () => receiver.deliveries.length > 0,
      inputs: { succeeds: to("fine"), fails: to("fails"), hangs: to("hangs"), invalid: to("a b") },
      needsOptions: false,
    };
  },
  command: async () => {
    const commands = commandsWith({
      fine: "true",
      broken: "exit 3",
      hangs: 'touch "$0.began"; sleep 60',
    });
    const names = { succeeds: "fine", fails: "broken", hangs: "hangs", invalid: "absent" };
    return {
      options: { commands },
      hasBegun: () => existsSync(join(commands, "hangs.began")),
      inputs: Object.fromEntries(Object.entries(names).map(([key, name]) => [key, { name }])),
      needsOptions: true,
    };
  },
  email: async () => {
    let hasBegun = false;
    const mail = await startMailServer({
      onRcptTo({ address }, _session, done) {
        if (address.startsWith("hangs")) hasBegun = true;
        else
          done(
            address.startsWith("fails")
              ? Object.assign(new Error("Full"), { responseCode: 452 })
              : null,
          );
      },
    });
    const to = (name) => ({ to: [`${name}@example.com`] });
    return {
      options: { smtp: mail.url },
      hasBegun: () => hasBegun,
      inputs: { succeeds: to("fine"), fails: to("fails"), hangs: to("hangs"), invalid: to("a b") },
      needsOptions: true,
      needsReport: true,
    };
  },
  retentionCheck: async () => {
    const of = (task) => ({ task, cycles: 1, allowedBytes: 1e6, measure: "BUFFERS" });
    return {
      ...taskFiles(),
      inputs: { succeeds: of("fine"), fails: of("broken"), hangs: of("hangs"), invalid: of("no") },
      needsOptions: true,
    };
  },
};

test("the contract covers every kind that the API takes", async () => {
  const duly = await startWithLog();
  const { __type } = await duly.graphql('{ __type(name: "ActionInput") { inputFields { name } } }');
  // A ping calls nothing, so ping.test.ts has what it must do.
  const covered = [...Object.keys(KINDS), "ping"];
  expect(__type.inputFields.map(({ name }) => name).sort()).toEqual(covered.sort());
});

describe.each(Object.entries<any>(KINDS))("the %s action", (kind, prepare) => {
  async function setUp() {
    const { options, inputs, ...rest } = await prepare();
    const actionThat = (behaviour) => ({ [kind]: inputs[behaviour] });
    const duly = await startWithLog(options);
    return { duly: rest.needsReport ? await withReport(duly) : duly, options, actionThat, ...rest };
  }

  test("holds bad input at its own field, and reads back as what it takes", async () => {
    const { duly, actionThat } = await setUp();
    expect(await duly.trySave("job", actionThat("invalid"))).toMatchObject({
      __typename: "Held",
      field: expect.stringMatching(`^action\\.${kind}`),
    });
    expect(await duly.scheduleNamed("job")).toBeNull();

    const { definition } = await duly.save("job", actionThat("succeeds"));
    const read = JSON.stringify(definition, (key, value) =>
      key === "__typename" ? undefined : value,
    );
    const again = ok(await duly.client.saveSchedules({ inputs: [JSON.parse(read)] }));
    expect(again).toMatchObject({ unchanged: 1 });
  });

  test("succeeds once, and retries a failure with its reason", async () => {
    const { duly, actionThat } = await setUp();
    await duly.save("good", actionThat("succeeds"));
    await duly.save("bad", actionThat("fails"), { maxAttempts: 2 });
    await duly.advance(minute(19));

    const failed = { error: expect.stringMatching(/\w/) };
    expect(await duly.eventsOf("good")).toMatchObject([
      { status: "SUCCEEDED", attempts: [{ error: null }] },
    ]);
    expect(await duly.eventsOf("bad")).toMatchObject([
      { status: "FAILED", attempts: [failed, failed] },
    ]);
  });

  test("ends at its timeout", async () => {
    const { duly, actionThat } = await setUp();
    await duly.save("job", actionThat("hangs"), { timeout: "300ms", maxAttempts: 1 });
    await duly.advance(minute(10));
    expect(await duly.eventsOf("job")).toMatchObject([
      { status: "FAILED", attempts: [{ error: expect.stringContaining("timed out") }] },
    ]);
  });

  test("is stopped and handed back at shutdown", async () => {
    const { duly, options, actionThat, hasBegun } = await setUp();
    await duly.save("job", actionThat("hangs"), { maxAttempts: 1, onInterrupt: "RETRY" });
    await duly.close();

    // The library's own close would wait ten seconds for the attempt.
    const app = await openApp({ ...options, db: duly.db, clock: minute(0) });
    onTestFinished(() => app.close({ timeoutMs: 0 }));
    const fetch = (url, init) => app.handler.fetch(new Request(url, init));
    const client = createClient({ url: "http://localhost/graphql", fetch });
    ok(await client.runSchedule({ name: "job" }));
    await expect.poll(hasBegun, SOON).toBe(true);
    ok(await client.pauseSchedule({ name: "job" }));
    await app.close({ timeoutMs: 0 });

    expect(await (await startWithLog({ db: duly.db })).eventsOf("job")).toMatchObject([
      { status: "PENDING", attempts: [{ error: expect.stringMatching(/shut/) }] },
    ]);
  });

  test("is left alone by a server that lacks what it needs", async () => {
    const { duly, actionThat, needsOptions } = await setUp();
    await duly.save("job", actionThat("succeeds"));
    await duly.close();

    const bare = await startWithLog({ db: duly.db });
    await bare.advance(minute(10));
    expect(await bare.eventsOf("job")).toMatchObject([
      needsOptions ? { status: "PENDING", attempts: [] } : { status: "SUCCEEDED" },
    ]);
  });
});
