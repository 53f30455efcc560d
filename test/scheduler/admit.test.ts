import { describe, expect, test } from "vitest";
import { admit } from "../../src/scheduler/decide/admit.js";

const NOW = 1000;

function event(scheduled: number, changes = {}) {
  return { scheduled, schedule_id: 0, serial: 0, state: "QUEUED", due_at: scheduled, ...changes };
}

function candidate(
  id: number,
  overlap: string,
  events,
  { runAt = 0, servedAt = 0, ...rest } = {},
): any {
  return {
    schedule: { id, runAt, servedAt, definition: { overlap } },
    events: events.map((each) => (typeof each === "number" ? event(each) : each)),
    isInstant: false,
    mostStarts: 100,
    ...rest,
  };
}

/** By schedule id: the scheduled times that start, and when to look again. */
function decide(candidates, concurrency = 16, attempts = []) {
  return Object.fromEntries(
    admit(candidates, { concurrency, attempts }, NOW).map(({ candidate, starting, runAt }) => [
      candidate.schedule.id,
      [starting.map(({ scheduled }) => scheduled), runAt],
    ]),
  );
}

describe("overlap", () => {
  const retry = event(1, { state: "WAITING", due_at: 5000 });

  test.each([
    ["a queue starts its oldest", "QUEUE", [3, 1, 2], [[1], null]],
    ["a running event blocks a queue", "QUEUE", [event(1, { state: "RUNNING" }), 2], [[], null]],
    ["a waiting retry blocks a queue", "SKIP", [retry, 2], [[], 5000]],
    ["side by side, it blocks nothing", "ALLOW", [retry, 3, 2], [[2, 3], 5000]],
    ["an event starts at its time, not before", "ALLOW", [NOW, NOW + 1], [[NOW], NOW + 1]],
    ["nothing unfinished needs no second look", "QUEUE", [], [[], null]],
  ])("%s", (_, overlap, events, expected) => {
    expect(decide([candidate(1, overlap, events)])[1]).toEqual(expected);
  });

  test("events with nothing to run pass through a queue together, with no slot", () => {
    const instant = candidate(1, "QUEUE", [1, 2, 3], { isInstant: true, mostStarts: 2 });
    expect(decide([instant], 0)).toEqual({ 1: [[1, 2], NOW] });
  });
});

describe("slots", () => {
  test("are shared evenly", () => {
    const backlogs = [1, 2].map((id) => candidate(id, "ALLOW", [1, 2, 3, 4]));
    expect(decide([...backlogs, candidate(3, "QUEUE", [9])], 5)).toEqual({
      1: [[1, 2], NOW],
      2: [[1, 2], NOW],
      3: [[9], null],
    });
  });

  test("go to the longest wait, then to the one served least recently", () => {
    const candidates = [
      candidate(1, "QUEUE", [1], { runAt: 20, servedAt: 2 }),
      candidate(2, "QUEUE", [1], { runAt: 20, servedAt: 1 }),
      candidate(3, "QUEUE", [1], { runAt: 10, servedAt: 3 }),
    ];
    expect(decide(candidates, 2)).toEqual({ 1: [[], 20], 2: [[1], null], 3: [[1], null] });
  });

  test("go first to a schedule with nothing running", () => {
    const candidates = [candidate(1, "ALLOW", [1]), candidate(2, "QUEUE", [2], { runAt: 500 })];
    expect(decide(candidates, 2, [{ scheduleId: 1, isSlow: false }])).toEqual({
      1: [[], 0],
      2: [[2], null],
    });
  });

  test.each([
    [true, [2]],
    [false, []],
  ])("are lent by slow attempts (%s), but not to their own schedule", (isSlow, started) => {
    const attempts = [1, 1].map((scheduleId) => ({ scheduleId, isSlow }));
    const decided = decide([candidate(1, "ALLOW", [1]), candidate(2, "QUEUE", [2])], 2, attempts);
    expect([decided[1][0], decided[2][0]]).toEqual([[], started]);
  });
});
