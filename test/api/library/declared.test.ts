import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { defineTask } from "../../../src/index.js";
import { recordingLog } from "../../actions/task/support.js";
import { minute, newDatabase, ok, startDuly } from "../../support/harness.js";

const tasks = { work() {} };
const every = (step, fields = {}) => ({
  task: "work",
  cadence: { every: step },
  catchUp: "REPLAY",
  ...fields,
});

/** Each schedule's interval, or ENDED. */
async function standing(duly) {
  const { nodes } = await duly.client.schedules();
  return Object.fromEntries(
    nodes.map(({ name, state, definition }) => [
      name,
      state === "ENDED" ? state : definition.cadence.every,
    ]),
  );
}

describe("a declaration", () => {
  test("is saved at the start, with its groups, and runs", async () => {
    const duly = await startDuly({
      tasks: { work: ({ payload }) => payload },
      groups: { mail: { concurrency: 2 } },
      schedules: { digest: every("10m", { group: "mail", payload: { n: 1 } }) },
    });
    await duly.advance(minute(10));
    expect(
      await duly.graphql("{ events { nodes { output } } groups { nodes { name concurrency } } }"),
    ).toEqual({
      events: { nodes: [{ output: { n: 1 } }] },
      groups: { nodes: [{ name: "mail", concurrency: 2 }] },
    });
  });

  test("stops the start if it changes a coverFrom that is in use, since no resume would allow that", async () => {
    const covering = (coverFrom) => ({ sync: every("10m", { coverFrom }) });
    const duly = await startDuly({ tasks, schedules: covering(minute(0)) });
    await duly.advance(minute(10));
    await expect(duly.restart({ schedules: covering(minute(5)) })).rejects.toThrow(
      "coverFrom can no longer",
    );
  });

  test("ends what it no longer has, and reopens that when it returns", async () => {
    const first = { a: every("1h"), b: every("1h"), c: every("1h") };
    let duly = await startDuly({ tasks, schedules: first });
    const { task: _, ...byHand } = every("2h");
    ok(await duly.client.saveSchedule({ input: { name: "byHand", ...byHand } }));
    ok(await duly.client.endSchedule({ name: "c" }));

    duly = await duly.restart({ schedules: undefined });
    expect(await standing(duly)).toEqual({ a: "1h", b: "1h", c: "ENDED", byHand: "2h" });
    duly = await duly.restart({ app: "other", schedules: { d: every("1h") } });
    duly = await duly.restart({ app: undefined, schedules: { a: every("3h") } });
    const others = { c: "ENDED", d: "1h", byHand: "2h" };
    expect(await standing(duly)).toEqual({ a: "3h", b: "ENDED", ...others });
    duly = await duly.restart({ schedules: first });
    expect(await standing(duly)).toEqual({ a: "1h", b: "1h", ...others });
  });

  test("restores at the next start what a person edited or deleted", async () => {
    const schedules = { a: every("1h"), b: every("1h") };
    let duly = await startDuly({ tasks, schedules, groups: { g: { concurrency: 1 } } });
    ok(await duly.client.deleteSchedule({ name: "b" }));
    duly = await duly.restart();
    expect(await standing(duly)).toEqual({ a: "1h", b: "1h" });
    ok(await duly.client.saveGroup({ input: { name: "g", concurrency: 9 } }));
    duly = await duly.restart();
    expect((await duly.client.group({ name: "g" })).concurrency).toBe(1);
  });

  test("logs an edit that a pause does not allow, and makes it at the resume", async () => {
    const log = recordingLog();
    let duly = await startDuly({ tasks, schedules: { a: every("10m"), b: every("1h") } });
    ok(await duly.client.pauseSchedule({ name: "a" }));
    const schedules = { a: every("20m"), b: every("2h") };
    duly = await duly.restart({ clock: minute(15), schedules, log });
    expect(await standing(duly)).toEqual({ a: "10m", b: "2h" });
    expect(log.lines).toContainEqual(
      expect.objectContaining({
        level: "error",
        reason: expect.stringMatching(/^In "a": .*Resume/),
      }),
    );
    ok(await duly.client.resumeSchedule({ name: "a" }));
    await expect.poll(() => standing(duly)).toEqual({ a: "20m", b: "2h" });
  });

  const dated = defineTask({ payload: z.object({ at: z.string() }), run() {} });
  test.each([
    [{ a: every("1h", { catchUp: undefined }) }, /^In "a": Say what .* Choices: .*REPLAY/],
    [{ a: every("1h", { task: "wrok" }) }, /^In "a": .*"wrok"/],
    [{ a: every("1h"), b: every("1h", { maxAtempts: 1 }) }, /^In "b": Field "maxAtempts" is not/],
    [{ a: every("1h", { catchUp: "SOON" }) }, /^In "a"\.catchUp: .*"SOON"/],
    [{ a: every("1h", { action: { task: "work" } }) }, /^In "a": task is short for/],
    [
      { a: every("1h", { task: "dated", payload: { at: new Date() } }) },
      /^In "a": payload\.at is of the type Date/,
    ],
    [{ a: every("1h", { group: "none" }) }, /no group called "none"/],
    [[every("1h")], /^schedules must be an object/],
  ])("that is at fault stops the start, and changes nothing (%#)", async (schedules, message) => {
    const running = await startDuly({
      tasks: { ...tasks, dated },
      schedules: { old: every("1h") },
    });
    await expect(running.restart({ schedules })).rejects.toThrow(message);
    expect(await standing(await running.restart({ schedules: undefined }))).toEqual({ old: "1h" });
  });
});

describe("a rolling deploy", () => {
  const OLD = { digest: every("1d"), renamed: every("1d") };
  const NEW = { digest: every("2d"), newName: every("1d") };
  const AS_OLD = { digest: "1d", renamed: "1d", newName: "ENDED" };
  const AS_NEW = { digest: "2d", renamed: "ENDED", newName: "1d" };
  const fleet = () => {
    const db = newDatabase();
    return (schedules, options = {}) =>
      startDuly({ db, clock: undefined, tasks, schedules, ...options });
  };

  test("keeps the newest declaration, and rolls back once its processes are gone", async () => {
    const start = fleet();
    let old = await start(OLD);
    let [fresh, second] = [await start(NEW), await start(NEW)];
    expect(await standing(old)).toEqual(AS_NEW);
    const { revision } = await old.client.schedule({ name: "digest" });

    old = await old.restart();
    fresh = await fresh.restart();
    await second.close();
    old = await old.restart();
    expect(await standing(old)).toEqual(AS_NEW);
    expect(await old.client.schedule({ name: "digest" })).toMatchObject({ revision });

    await fresh.close();
    await expect.poll(() => standing(old)).toEqual(AS_OLD);
    expect(await standing(await start(NEW))).toEqual(AS_NEW);
  });

  test("holds in any order of restarts, with a web process among them", async () => {
    const start = fleet();
    await (await start(OLD)).close();
    const observer = await start(undefined, { run: false });
    const live = new Map<string, Awaited<ReturnType<typeof start>>>();
    let expected: object = { digest: "1d", renamed: "1d" };
    const names = ["old worker", "old web", "new worker", "new web"];
    for (const name of fc.sample(fc.constantFrom(...names), { seed: 3, numRuns: 24 })) {
      const running = live.get(name);
      await running?.close();
      if (running) live.delete(name);
      else
        live.set(
          name,
          await start(name.startsWith("new") ? NEW : OLD, { run: name.endsWith("worker") }),
        );
      // Either version drops a schedule of the other, so only a worker can put it in force.
      if (live.has("new worker")) expected = AS_NEW;
      else if (live.has("old worker") && !(live.has("new web") && expected === AS_NEW)) {
        if (expected === AS_NEW) await expect.poll(() => standing(observer)).toEqual(AS_OLD);
        expected = expected === AS_NEW ? AS_OLD : expected;
      }
      expect(await standing(observer), name).toEqual(expected);
    }
  });

  test("a script that declares a part ends and edits nothing, and can still enqueue", async () => {
    const start = fleet();
    const worker = await start({ ...OLD, mail: { task: "work", maxAttempts: 7 } });
    const log = recordingLog();
    const part = { mail: { task: "work" }, extra: { task: "work", group: "g" } };
    const groups = { g: { concurrency: 1 } };
    const script = await start(part, { run: false, groups, log });
    expect(await standing(worker)).toEqual({
      digest: "1d",
      renamed: "1d",
      mail: null,
      extra: null,
    });
    expect((await worker.client.schedule({ name: "mail" })).definition.maxAttempts).toBe(7);
    const { id } = await script.enqueue("extra");
    await expect.poll(() => worker.client.event({ id })).toMatchObject({ status: "SUCCEEDED" });
    expect(log.lines.filter(({ level }) => level === "error")).toEqual([]);

    await worker.close();
    const alone = await script.restart();
    expect(await standing(alone)).toMatchObject({ digest: "1d", renamed: "1d" });
    expect(log.lines.filter(({ level }) => level === "error")).toMatchObject([
      { lacks: ["digest", "renamed"] },
    ]);
  });

  test("a web process's declaration takes effect once a person has ended what it lacks", async () => {
    const start = fleet();
    const web = await (await start(OLD, { run: false })).restart({ schedules: NEW });
    expect(await standing(web)).toEqual({ digest: "1d", renamed: "1d" });
    ok(await web.client.endSchedule({ name: "renamed" }));
    await expect.poll(() => standing(web)).toEqual(AS_NEW);
  });

  test("a web process that cannot put its declaration in force holds up no rollback", async () => {
    const start = fleet();
    await (await start(OLD)).close();
    await start({ ...OLD, digest: every("3d") }, { run: false });
    await (await start(NEW)).close();
    const old = await start(OLD);
    expect(await standing(old)).toMatchObject({ renamed: "1d", newName: "ENDED" });
  });

  test("twenty old and new processes start at once with no error", async () => {
    const start = fleet();
    await (await start(OLD)).close();
    const log = recordingLog();
    const all = await Promise.all(
      Array.from({ length: 20 }, (_, index) => start(index % 2 ? NEW : OLD, { log })),
    );
    expect(await standing(all[0])).toEqual(AS_NEW);
    expect(log.lines.filter(({ level }) => level === "error")).toEqual([]);
  });

  test("two running apps cannot declare one schedule, but one may take it over later", async () => {
    const start = fleet();
    const shop = await start(OLD, { app: "shop" });
    await expect(start(NEW, { app: "blog" })).rejects.toThrow(
      /running app "shop" declares .*"digest"/,
    );
    await shop.close();
    await start(NEW, { app: "blog" });
    expect(await standing(await start({}, { app: "shop" }))).toEqual(AS_NEW);
  });
});
