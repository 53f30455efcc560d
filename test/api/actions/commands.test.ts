import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { commandsWith, isRunning } from "../../actions/task/support.js";
import { minute, newDatabase, START } from "../../support/harness.js";
import { cleanUp, startServer } from "../../support/process.js";
import { SOON, startWithLog, TOKENS } from "./support.js";

const script = (text) => `#!/bin/sh\n${text}\n`;
const pidsIn = (text) => text.match(/\d+/g).map(Number);

describe("commands", () => {
  test("one gets the event and its variables as plain text, and none of the server's", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("DULY_DB", "secret");
    vi.stubEnv("SHOP_URL", "inherited");
    const name = "a $(touch b); 'c'.sh";
    const commands = commandsWith({
      [name]: script(
        `cat /dev/stdin; echo $# "$SHOP_URL" > /dev/stderr; env | grep -E '^(DULY|JOB)_' | LC_ALL=C sort`,
      ),
    });
    const duly = await startWithLog({ commands });
    const text = "$(exit 1) `id` \"'; * 😀";
    const env = [{ name: "JOB_TEXT", value: text }];
    const window = { last: 10, unit: "MINUTE", includeCurrent: false, timeZone: "UTC" };
    await duly.save(
      text,
      { command: { name, env } },
      { payload: { text }, window, anchor: "SCHEDULED" },
    );
    await duly.advance(minute(10));

    const [{ id }] = await duly.eventsOf(text);
    const [attempt] = (await duly.client.event({ id })).attempts;
    const [input, ...lines] = attempt.log.trimEnd().split("\n");
    expect(attempt).toMatchObject({ error: null, exitCode: 0 });
    expect(JSON.parse(input)).toMatchObject({ id, origin: "ON_TIME", payload: { text } });
    expect(lines).toEqual([
      "0 inherited",
      "DULY_ATTEMPT=1",
      `DULY_EVENT_ID=${id}`,
      `DULY_SCHEDULE=${text}`,
      `DULY_SCHEDULED=${minute(10)}`,
      `DULY_WINDOW_FROM=${START}`,
      `DULY_WINDOW_TO=${minute(10)}`,
      `JOB_TEXT=${text}`,
    ]);
    expect(await duly.client.commands()).toEqual([name]);
    expect(await duly.client.tasks()).toEqual([]);
  });

  test("the API can name no path, and set no variable that changes what runs", async () => {
    const commands = commandsWith({ job: "true", ".hidden": "true" });
    writeFileSync(join(commands, "plain"), "true");
    mkdirSync(join(commands, "folder"));
    const duly = await startWithLog({ commands });
    const variable = (name, value = "hunter2") => ({ env: [{ name, value }] });
    for (const name of ["./job", join(commands, "job"), "job -x", "plain", "folder", ".hidden"]) {
      expect(await duly.trySave("a", { command: { name } })).toMatchObject({
        reason: "NOT_FOUND",
        field: "action.command.name",
        choices: ["job"],
      });
    }
    const cases: any[] = [
      ...["PATH", "LD_PRELOAD", "BASH_ENV", "job_a", "JOB_A=B", "JOB_A\n"].map((name) => [
        variable(name),
        "env.0.name",
      ]),
      [variable("JOB_A", "hunter2\0"), "env.0.value"],
      [variable("JOB_A", "x".repeat(30_000)), "env"],
      [{ env: [...variable("JOB_A").env, ...variable("JOB_A").env] }, "env.1.name"],
      [{ permanentExitCodes: [1, 0] }, "permanentExitCodes.1"],
    ];
    for (const [input, field] of cases) {
      const held: any = await duly.trySave("a", { command: { name: "job", ...input } });
      expect(held.field).toBe(`action.command.${field}`);
      expect(held.message).not.toContain("hunter2");
    }
    expect(duly.log.lines).toMatchObject([{ level: "warn", file: join(commands, "plain") }]);
  });

  test.each([
    ["#!/bin/sh\r\ntrue\r\n", /job has Windows line ends/],
    ["\uFEFF#!/bin/sh\ntrue\n", /job starts with a byte order mark/],
  ])("the start names what an editor did to %j", async (job, message) => {
    await expect(startWithLog({ commands: commandsWith({ job }) })).rejects.toThrow(message);
  });

  test("a new file is found with no restart, a damaged one is named once, and a removed one goes", async () => {
    const commands = commandsWith({ old: "true" });
    const duly = await startWithLog({ commands });
    const add = (name, text) => writeFileSync(join(commands, name), text, { mode: 0o755 });
    add("damaged", "#!/bin/sh\r\ntrue\r\n");
    add("new", script("echo found"));
    await expect.poll(() => duly.client.commands(), SOON).toEqual(["new", "old"]);
    await duly.save("job", { command: { name: "new" } });
    await duly.advance(minute(10));
    expect(await duly.attemptsOf("job")).toEqual([[{ error: null, exitCode: 0, log: "found\n" }]]);

    rmSync(join(commands, "old"));
    await expect.poll(() => duly.client.commands(), SOON).toEqual(["new"]);
    expect(duly.log.lines.filter(({ level }) => level === "error")).toMatchObject([
      { message: expect.stringContaining("damaged has Windows line ends") },
    ]);
  });

  test("variables stay when left out, and a read-only token sees neither them nor the log", async () => {
    const commands = commandsWith({ job: "echo $JOB_KEY; exit 1" });
    const duly = await startWithLog({ commands, ...TOKENS });
    const env = [{ name: "JOB_KEY", value: "hunter2" }];
    await duly.save("job", { command: { name: "job", env } });
    await duly.save("job", { command: { name: "job" } }, { maxAttempts: 1 });
    await duly.advance(minute(10));

    const query = `{
      schedule(name: "job") { definition { action { command { env { name value } } } } }
      events { nodes { attempts { error exitCode log } } }
    }`;
    const reply = (shown, log) => ({
      schedule: { definition: { action: { command: { env: shown } } } },
      events: {
        nodes: [{ attempts: [{ error: "The command exited with code 1.", exitCode: 1, log }] }],
      },
    });
    expect(await duly.readAs(TOKENS.token, query)).toEqual(reply(env, "hunter2\n"));
    expect(await duly.readAs(TOKENS.readToken, query)).toEqual(reply(null, null));
  });

  test("each attempt has its own code and log, and a permanent code ends the retries", async () => {
    const job =
      "echo try $DULY_ATTEMPT; [ $DULY_ATTEMPT = 1 ] && kill -KILL $$; exit $DULY_ATTEMPT";
    const duly = await startWithLog({ commands: commandsWith({ job }) });
    await duly.save("job", { command: { name: "job", permanentExitCodes: [3] } });
    await duly.advance(minute(19));

    expect(await duly.attemptsOf("job")).toMatchObject([
      [
        {
          exitCode: 137,
          log: expect.stringMatching(/^try 1\n/),
          error: expect.stringContaining("SIGKILL"),
        },
        { exitCode: 2, log: "try 2\n" },
        { exitCode: 3, log: "try 3\n" },
      ],
    ]);
    expect(await duly.eventsOf("job")).toMatchObject([{ status: "FAILED" }]);
  });

  test("one that misbehaves is ended with its children, and its log ends with its last line", async () => {
    const jobs = {
      floods: script("echo first; yes 0123456789 | head -c 100000000; echo; echo last >&2"),
      forks: script("sleep 60 & loud=$!; sleep 60 > /dev/null 2>&1 & echo $loud $!"),
      deaf: script(
        "trap 'echo ignored' TERM; (trap '' TERM; sleep 60) & echo $$ $!; while :; do wait; done",
      ),
      polite: script("trap 'echo cleaned up; exit 0' TERM; sleep 60 & wait"),
    };
    const duly = await startWithLog({ commands: commandsWith(jobs) });
    // None of them reads this, and it is larger than a pipe.
    const payload = "x".repeat(250_000);
    for (const name of Object.keys(jobs)) {
      const timeout = name === "deaf" || name === "polite" ? "1s" : "1m";
      await duly.save(name, { command: { name } }, { timeout, payload, maxAttempts: 1 });
    }
    await duly.advance(minute(10));

    const [floods, forks, deaf, polite] = (
      await Promise.all(Object.keys(jobs).map(duly.attemptsOf))
    ).flat(2);
    const timedOut = expect.stringContaining("timed out");
    expect(floods.error).toBeNull();
    expect(floods.log).toMatch(
      /^first\n[\d\n]{8186}\n\[99,934,476 bytes left out]\n[\d\n]{57339}last\n$/,
    );
    expect(forks).toMatchObject({ error: null, exitCode: 0 });
    expect(deaf).toEqual({
      error: timedOut,
      exitCode: null,
      log: expect.stringMatching(/ignored\n$/),
    });
    expect(polite).toMatchObject({ error: timedOut, log: "cleaned up\n" });
    await expect
      .poll(() => pidsIn(forks.log + deaf.log).map(isRunning), SOON)
      .toEqual([false, false, false, false]);
  });

  test("one does not outlive a server that is killed", async () => {
    onTestFinished(cleanUp);
    const commands = commandsWith({
      job: script(`trap '' TERM; sleep 60 & echo $$ $! > "$0.new"; mv "$0.new" "$0.pids"; wait`),
    });
    const server = await startServer(["--commands", commands, "--db", newDatabase()]);
    const input = {
      name: "job",
      cadence: { every: "1d" },
      catchUp: "REPLAY",
      action: { command: { name: "job" } },
    };
    await server.query(
      `mutation ($input: ScheduleInput!) {
        saveSchedule(input: $input) { __typename }
        runSchedule(name: "job") { __typename }
      }`,
      { input },
    );
    await expect.poll(() => existsSync(join(commands, "job.pids")), SOON).toBe(true);
    const pids = pidsIn(readFileSync(join(commands, "job.pids"), "utf8"));
    expect(pids.map(isRunning)).toEqual([true, true]);
    await server.stop("SIGKILL");
    await expect.poll(() => pids.map(isRunning), SOON).toEqual([false, false]);
  });
});
