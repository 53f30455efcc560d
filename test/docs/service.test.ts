import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";

test("the systemd unit never gives up, and pauses between starts", () => {
  const page = readFileSync(packageFile("docs/operations.md"), "utf8");
  const [, unit, service] = /\[Unit\](.*)\[Service\](.*)\[Install\]/s.exec(page)!;
  expect(unit).toMatch(/^StartLimitIntervalSec=0$/m);
  expect(service).toMatch(/^Restart=always\nRestartSec=[1-9]/m);
});
