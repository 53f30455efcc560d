import { expect, test } from "vitest";
import { checkGroup, GROUP } from "./group-checker.js";

/** One schedule for each attempt, which starts at its time and is answered `openMs` later. */
function evidenceOf(times: number[], openMs: number, httpStatus: number | null): any {
  return times.map((time, index) => ({
    plan: { group: GROUP.name },
    events: [
      {
        id: `${index}`,
        attempts: [{ number: 1, startedAt: new Date(time).toISOString(), httpStatus }],
      },
    ],
    deliveries: [{ id: `${index}`, attempt: 1, arrivedAt: time, answeredAt: time + openMs }],
  }));
}

test.each([
  [[0, 50, 100], 100, 200, []],
  [[0, 50, 99], 10, 200, ["group over its rate"]],
  [[0, 50, 100], 101, 200, ["group over its concurrency"]],
  [[0, 50, 100], 101, null, []],
])("starts at %j, open for %i ms with status %s, break %j", (times, openMs, status, rules) => {
  expect(checkGroup(evidenceOf(times, openMs, status)).map(({ rule }) => rule)).toEqual(rules);
});
