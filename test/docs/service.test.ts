// The systemd unit in docs/operations.md.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { blockWith } from "../support/manual.js";
import { cleanUp, temporaryFolder } from "../support/process.js";

afterAll(cleanUp);

const text = blockWith("docs/operations.md", "[Unit]");
const [, unit, service] = /\[Unit\](.*)\[Service\](.*)\[Install\]/s.exec(text)!;
const hasSystemd = spawnSync("systemd-analyze", ["--version"]).status === 0;

test("the systemd unit never gives up, and pauses between starts", () => {
  expect(unit).toMatch(/^StartLimitIntervalSec=0$/m);
  expect(service).toMatch(/^Restart=always\nRestartSec=[1-9]/m);
});

test("it outlives a task that is killed for memory", () => {
  expect(service).toMatch(/^OOMPolicy=continue$/m);
});

test("nothing in it cuts short an attempt that the shutdown waits for", () => {
  expect(service).toMatch(/^KillMode=mixed$/m);
  expect(service).toMatch(/^TimeoutStopSec=infinity$/m);
  expect(service).not.toContain("--shutdown-timeout");
});

test.skipIf(!hasSystemd)("systemd finds no fault in it", () => {
  const file = join(temporaryFolder(), "duly.service");
  writeFileSync(file, text.replace("/usr/bin/node", process.execPath));
  const { status, stderr } = spawnSync("systemd-analyze", ["verify", file], { encoding: "utf8" });
  // A misspelt setting is only printed, among what systemd has to say of this machine's own units.
  expect(stderr).not.toContain("duly.service");
  expect(status).toBe(0);
});
