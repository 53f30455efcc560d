// The manual's recipe for another machine's cron job, with the programs that people report with.
import { HealthChecksPingClient } from "healthchecks-io-client";
import { afterEach, expect, test } from "vitest";
import { createClient } from "../../src/client/index.js";
import { scriptsFolder, shell } from "../cli/support.js";
import { ok, START } from "../support/harness.js";
import { blockWith, linesOf } from "../support/manual.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";

afterEach(cleanUp);

const commandIn = (crontabLine: string) => crontabLine.split(" ").slice(5).join(" ");

async function startWatching() {
  const env = { DULY_TOKEN: "a-token-that-the-job-does-not-have" };
  const server = await startServer(["--clock", START], { env });
  const client = createClient({ url: `${server.url}/graphql`, token: env.DULY_TOKEN });
  const save = blockWith("docs/elsewhere.md", "db1/backup");
  const { secret } = (await server.query(save)).saveSchedule.definition.action.ping;
  let day = 0;
  /** Does this at 02:40 in Berlin on the next day, and returns that day's event at noon. */
  async function night(job: () => Promise<unknown>) {
    ok(await client.advanceClock({ to: `2026-01-0${++day}T01:40:00Z` }));
    await job();
    ok(await client.advanceClock({ to: `2026-01-0${day}T11:00:00Z` }));
    const { events } = await server.query(
      "{ events { nodes { status attempts { exitCode log } } } }",
    );
    expect(events.nodes).toHaveLength(day);
    return { status: events.nodes.at(-1).status, ...events.nodes.at(-1).attempts[0] };
  }
  return { url: server.url, env, client, secret, night };
}

test("the crontab line reports a success and a failure, and silence is a problem", async () => {
  const { url, client, secret, night } = await startWatching();
  const [variable, job] = linesOf(blockWith("docs/elsewhere.md", "PING="));
  const ping = variable.replace("https://duly.example.com", url).replace("SECRET", secret);
  const backupThat = (script: string) => () =>
    shell(`${ping}; ${commandIn(job)}`, {
      cwd: temporaryFolder(),
      env: {
        PATH: `${scriptsFolder({ backup: script })}:${process.env.PATH}`,
      },
    });
  const problems = async () => (await client.problems()).nodes.map(({ code }) => code);

  expect(await night(backupThat("echo 12 GB"))).toEqual({
    status: "SUCCEEDED",
    exitCode: 0,
    log: "12 GB\n",
  });
  expect(await problems()).toEqual([]);
  expect(await night(backupThat("echo disk full >&2; exit 28"))).toEqual({
    status: "FAILED",
    exitCode: 28,
    log: "disk full\n",
  });
  expect(await night(backupThat("head -c 3000000 /dev/zero"))).toMatchObject({ exitCode: 0 });
  expect(await problems()).toEqual([]);
  expect(await night(async () => {})).toMatchObject({ status: "FAILED" });
  expect(await problems()).toEqual(["FAILED"]);
});

test("the line of `duly show`, wget, curl's HEAD and a client of healthchecks.io all report", async () => {
  const { url, env, secret, night } = await startWatching();
  const { stdout } = await runCommand(["show", "db1/backup", "--url", url], { env });
  const line = commandIn(/30 2 \* \* \* your-command.*/.exec(stdout)[0]);
  const pinger = new HealthChecksPingClient({ uuid: secret, baseUrl: `${url}/ping` });
  for (const job of [
    () => shell(line.replace("your-command", "true"), {}),
    () => shell(`wget -q -O /dev/null ${url}/ping/${secret}`, {}),
    () => shell(`curl -fsSI ${url}/ping/${secret}`, {}),
    () => pinger.start().then(() => pinger.success("done")),
  ])
    expect(await night(job)).toMatchObject({ status: "SUCCEEDED" });
  expect(await night(() => pinger.fail("no luck"))).toMatchObject({
    status: "FAILED",
    log: "no luck",
  });
});
