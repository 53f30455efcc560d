import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { TABLE_SETS } from "../../../src/app/migrations.js";
import { Database } from "../../../src/db/database.js";
import { commandsWith, folderWith } from "../../actions/task/support.js";
import { minute, ok } from "../../support/harness.js";
import { SOON, startWithLog } from "./support.js";

const range = (count) => Array.from({ length: count }, (_, index) => index);

describe("an attempt's log", () => {
  test("has both streams in order, and no line of another attempt", async () => {
    const tasks = folderWith({
      "chatty.mjs": `let late;
        export default ({ id }) => {
          late?.();
          new Promise((go) => (late = go)).then(() => console.log(id, "too late"));
          for (let line = 0; line < 200; line++) console[line % 2 ? "error" : "log"](id, line);
          process.stdout.write("no line end");
        }`,
    });
    const commands = commandsWith({
      chatty: `i=0; while [ $i -lt 200 ]; do echo $DULY_EVENT_ID $i >&$((1 + i % 2)); i=$((i + 1)); done
        printf 'no line end'`,
    });
    const duly = await startWithLog({ tasks, commands });
    await duly.save("file", { task: "chatty" }, { overlap: "ALLOW" });
    await duly.save("command", { command: { name: "chatty" } }, { overlap: "ALLOW" });
    await duly.advance(minute(120), true);
    await duly.advance(minute(121));

    for (const name of ["file", "command"]) {
      const expected = (await duly.eventsOf(name)).map(
        ({ id }) =>
          `${range(200)
            .map((line) => `${id} ${line}\n`)
            .join("")}no line end`,
      );
      expect(expected).toHaveLength(12);
      expect((await duly.attemptsOf(name)).map(([{ log }]) => log)).toEqual(expected);
    }
    const printed = duly.log.lines.filter(({ message }) => message.startsWith("evt_"));
    expect(printed.length).toBeGreaterThanOrEqual(12 * 200);
    expect(printed.filter(({ event, message }) => !message.startsWith(`${event} `))).toEqual([]);
    expect(printed.filter(({ stream }) => stream === "stderr")).toHaveLength(12 * 100);
  });

  test("has a task's last lines however it ends, and what its own children print", async () => {
    const endings = {
      exits: "process.exit(1)",
      killed: "process.kill(process.pid, 'SIGKILL')",
      throws: "throw new Error('no space')",
    };
    const source = (ending) => `import { execSync } from "node:child_process";
      export default () => {
        console.log("😀".repeat(200_000));
        execSync("echo from a child", { stdio: "inherit" });
        console.error("last\\0");
        ${ending};
      }`;
    const files = Object.entries(endings).map(([name, ending]) => [`${name}.mjs`, source(ending)]);
    const duly = await startWithLog({ tasks: folderWith(Object.fromEntries(files)) });
    for (const task of Object.keys(endings)) await duly.save(task, { task }, { maxAttempts: 1 });
    await duly.advance(minute(10));

    for (const task of Object.keys(endings)) {
      const [[{ log, exitCode }]] = await duly.attemptsOf(task);
      const [printed, stack] = log.split("\nfrom a child\nlast\0\n");
      expect(printed).toMatch(/^😀{2048}\n\[[\d,]+ bytes left out\]\n😀+$/u);
      expect(stack).toMatch(task === "throws" ? /^Error: no space\n +at .*throws\.mjs/ : /^$/);
      expect(exitCode).toBeNull();
    }
  });

  test("leaves out what a program prints that an earlier attempt left running", async () => {
    const tasks = folderWith({
      "forks.mjs": `import { spawn } from "node:child_process";
        import { once } from "node:events";
        let child;
        export default async ({ attempt }) => {
          console.log("attempt", attempt);
          if (child) return void (await once(child.stdin.end("left over\\n") && child, "exit"));
          child = spawn("cat", { stdio: ["pipe", "inherit", "inherit"] });
          throw "again";
        }`,
    });
    const duly = await startWithLog({ tasks });
    await duly.save("forks", { task: "forks" });
    await duly.advance(minute(19));
    expect(await duly.attemptsOf("forks")).toMatchObject([
      [{ log: "attempt 1\n" }, { log: "attempt 2\n" }],
    ]);
    expect(duly.log.lines).toContainEqual(
      expect.objectContaining({ message: "left over", event: undefined }),
    );
  });

  test("can be read on another server while the attempt runs", async () => {
    const commands = commandsWith({
      job: `printf working; until [ -e "$0.go" ]; do sleep 0.02; done; echo , done`,
    });
    const duly = await startWithLog({ commands, clock: undefined });
    const other = await startWithLog({ db: duly.db, clock: undefined });
    await duly.save("job", { command: { name: "job" } }, { cadence: { every: "1000d" } });
    const { id } = ok(await duly.client.runSchedule({ name: "job" }));

    const seen = () => other.client.event({ id });
    await expect
      .poll(seen, SOON)
      .toMatchObject({ status: "RUNNING", attempts: [{ log: "working", exitCode: null }] });
    writeFileSync(join(commands, "job.go"), "");
    await expect.poll(seen, SOON).toMatchObject({ status: "SUCCEEDED" });
    expect((await seen()).attempts).toMatchObject([{ log: "working, done\n", exitCode: 0 }]);
  });

  test("goes when its event is pruned or its schedule deleted", async () => {
    const duly = await startWithLog({ commands: commandsWith({ job: "echo hello" }), keep: "15m" });
    const db = await Database.open(duly.db, TABLE_SETS);
    onTestFinished(() => db.close());
    const stored = () => db.read.on<any>().selectFrom("attempt_logs").select("attempt").execute();
    await duly.save("job", { command: { name: "job" } });
    await duly.advance(minute(40));
    expect(await duly.eventsOf("job")).toHaveLength(2);
    expect(await stored()).toHaveLength(2);

    ok(await duly.client.deleteSchedule({ name: "job", withHistory: true }));
    await duly.advance(minute(41));
    await expect.poll(stored, SOON).toEqual([]);
  });
});
