import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { EVENT_TRANSITIONS, SCHEDULE_TRANSITIONS } from "../../src/scheduler/lifecycle.js";

test.each([
  ["docs/schedules.md", SCHEDULE_TRANSITIONS],
  ["docs/contributing.md", EVENT_TRANSITIONS],
])("%s draws every transition, and no other", (page, transitions) => {
  const [, diagram] = /```mermaid\nstateDiagram\n(.*?)\n```/s.exec(
    readFileSync(packageFile(page), "utf8"),
  );
  const arrows = Object.entries(transitions).flatMap(([name, { from, to }]) =>
    (from.length > 0 ? from : ["[*]"]).map(
      (state) => `  ${state} --> ${to}: ${name.replace(/[A-Z]/g, " $&").toLowerCase()}`,
    ),
  );
  expect(new Set(diagram.split("\n"))).toEqual(new Set(arrows));
});
