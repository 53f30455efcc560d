// Runs the `console` blocks of the manual in a shell, with the built `duly` on the path.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { blockWith, pathWith, stepsOf } from "../support/manual.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";
import { shell } from "./support.js";

afterEach(cleanUp);

test("five commands lead from a crontab to a running server", async () => {
  const five = stepsOf(blockWith("docs/crontab.md", "crontab -l"));
  const more = stepsOf(blockWith("docs/crontab.md", "duly run"));
  expect(five).toHaveLength(5);
  const cwd = temporaryFolder();
  const crontab = `cat "${packageFile("docs/examples/crontab.txt")}"`;
  const env = { PATH: pathWith({ crontab }), DULY_URL: undefined };
  const printed: string[] = [];
  for (const { line } of [...five, ...more]) {
    const serve = /^duly serve (.*) &$/.exec(line);
    if (serve) {
      // A clock that stands still starts none of the example's jobs by itself.
      const clock = { DULY_CLOCK: "2026-03-10T09:30:00Z" };
      env.DULY_URL = (await startServer(serve[1].split(" "), { cwd, env: clock })).url;
      continue;
    }
    const { status, stdout, stderr } = await shell(line, { cwd, env });
    expect(status, `${line}\n${stderr}`).toBe(0);
    printed.push(stdout + stderr);
  }
  const [, converted, applied, listed, ran, status] = printed;
  expect(converted).toMatch(/LEFT_OUT.*Line 10: @reboot/);
  expect(applied).toContain("Applied: 3 added");
  expect(listed).toMatch(/^backup +ACTIVE +OK +- +2026-03-11T01:30:00Z/m);
  expect(listed).toMatch(/^report +ACTIVE +OK +- +2026-03-16T08:00:00Z/m);
  expect(ran).toMatch(/^Filesystem/);
  expect(status).toBe("All is well: 3 schedules, 0 paused.\n");
});

test("a file is applied and dumped as the manual shows", async () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "duly.yaml"), blockWith("docs/apply.md", "x-monthly"));
  const { url } = await startServer(["--tasks", packageFile("docs/examples/tasks")]);
  const env = { PATH: pathWith(), DULY_URL: url };
  for (const { line, shown } of stepsOf(blockWith("docs/apply.md", "duly dump"))) {
    expect(await shell(line, { cwd, env }), line).toEqual({ status: 0, stdout: shown, stderr: "" });
  }
});

test("a job is enqueued, found and cancelled as the manual shows", async () => {
  const server = await startServer();
  await server.query(blockWith("docs/jobs.md", "saveSchedule"));
  const options = { cwd: temporaryFolder(), env: { PATH: pathWith(), DULY_URL: server.url } };
  const printed: string[] = [];
  for (const { line } of stepsOf(blockWith("docs/jobs.md", "duly enqueue")))
    printed.push((await shell(line, options)).stdout);
  expect(printed).toEqual([
    expect.stringMatching(/^evt_/),
    expect.stringMatching(/trial\/bob +PENDING/),
    "Cancelled 1 event.\n",
  ]);
});
