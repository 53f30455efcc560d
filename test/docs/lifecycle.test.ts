import { expect, test } from "vitest";
import { EVENT_TRANSITIONS, SCHEDULE_TRANSITIONS } from "../../src/scheduler/lifecycle.js";
import { blockWith, linesOf } from "../support/manual.js";

test.each([
  ["schedules.md", blockWith("docs/schedules.md", "stateDiagram"), SCHEDULE_TRANSITIONS],
  ["contributing.md", blockWith("docs/contributing.md", "stateDiagram"), EVENT_TRANSITIONS],
])("%s draws every transition, and no other", (_, diagram, transitions) => {
  const arrows = Object.entries(transitions).flatMap(([name, { from, to }]) =>
    (from.length > 0 ? from : ["[*]"]).map(
      (state) => `  ${state} --> ${to}: ${name.replace(/[A-Z]/g, " $&").toLowerCase()}`,
    ),
  );
  expect(new Set(linesOf(diagram).slice(1))).toEqual(new Set(arrows));
});
