import { describe, expect, test } from "vitest";
import { admit } from "../../src/scheduler/decide/admit.js";

const NOW = 1000;

function event(scheduled: number, changes = {}) {
  return { scheduled, schedule_id: 0, serial: 0, state: "QUEUED", due_at: scheduled, ...changes };
}

function candidate(id: number, overlap: string, events, changes: any = {}): any {
  const { runAt = 0, servedAt = 0, group = null, ...rest } = changes;
  return {
    schedule: { id, runAt, servedAt, definition: { overlap, group } },
    events: events.map((each) => (typeof each === "number" ? event(each) : each)),
    target: task(`of ${id}`),
    mostStarts: 100,
    ...rest,
  };
}

const task = (name: string) => `task ${name}\n\n`;

/** By schedule id: the scheduled times that start, and when to look again. */
function decide(candidates, concurrency = 16, attempts = []) {
  return Object.fromEntries(
    admit(candidates, [], { concurrency, attempts }, NOW).map(({ candidate, starting, runAt }) => [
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
    [
      "an expired event stops its schedule",
      "ALLOW",
      [event(1, { expires_at: NOW }), 2],
      [[], null],
    ],
    ["nothing unfinished needs no second look", "QUEUE", [], [[], null]],
  ])("%s", (_, overlap, events, expected) => {
    expect(decide([candidate(1, overlap, events)])[1]).toEqual(expected);
  });

  test("events with nothing to run pass through a queue together, with no slot", () => {
    const instant = candidate(1, "QUEUE", [1, 2, 3], { target: null, mostStarts: 2 });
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
    expect(decide(candidates, 2, [{ scheduleId: 1, target: task("of 1"), isSlow: false }])).toEqual(
      {
        1: [[], 0],
        2: [[2], null],
      },
    );
  });

  test.each([
    [true, [2]],
    [false, []],
  ])("are lent by slow attempts (%s), but not to their own schedule", (isSlow, started) => {
    const attempts = [1, 1].map((scheduleId) => ({ scheduleId, target: task("of 1"), isSlow }));
    const decided = decide([candidate(1, "ALLOW", [1]), candidate(2, "QUEUE", [2])], 2, attempts);
    expect([decided[1][0], decided[2][0]]).toEqual([[], started]);
  });

  test("are lent so that several things may hang, and stay below twice the concurrency", () => {
    const attempts = [];
    const counts = ["a", "b", "c", "d", "e", "f", "g"].map((name, round) => {
      const target = task(name);
      const backlog = Array.from({ length: 40 }, (_, index) =>
        candidate(100 * round + index, "QUEUE", [1], { target }),
      );
      const started = Object.entries(decide(backlog, 16, attempts)).filter(
        ([, [own]]) => own.length,
      );
      attempts.push(...started.map(([id]) => ({ scheduleId: Number(id), target, isSlow: true })));
      return started.length;
    });
    expect(counts).toEqual([16, 8, 4, 2, 1, 0, 0]);
  });
});

describe("a group", () => {
  const members = () => [
    candidate(1, "ALLOW", [2, 5, 6], { group: "a" }),
    candidate(2, "QUEUE", [1, 3], { group: "a" }),
    candidate(3, "QUEUE", [4], { group: "a" }),
  ];
  const open = { name: "a", mostStarts: 3, latestScheduled: Infinity, lastStartAt: null };

  test.each([
    [
      "starts its oldest, as far as each overlap allows",
      [open],
      16,
      [[2], 5, [1], null, [4], null],
    ],
    ["takes no more slots than there are", [open], 1, [[], 2, [1], null, [], 4]],
    [
      "lets nothing overtake an event it cannot see",
      [{ ...open, latestScheduled: 3 }],
      16,
      [[2], 5, [1], null, [], 4],
    ],
    ["that is not open only queues its schedules", [], 16, [[], 2, [], 1, [], 4]],
  ])("%s", (_, groups, concurrency, expected) => {
    const admissions = admit(members(), groups, { concurrency, attempts: [] }, NOW);
    expect(
      admissions.flatMap(({ starting, groupOrder }) => [
        starting.map((each) => each.scheduled),
        groupOrder,
      ]),
    ).toEqual(expected);
    expect(admissions.map(({ runAt }) => runAt)).toEqual([null, null, null]);
  });

  test("that has just started an event does not keep a schedule from the last slot", () => {
    const candidates = [...members(), candidate(4, "QUEUE", [900], { runAt: 900 })];
    const admissions = admit(
      candidates,
      [{ ...open, lastStartAt: 950 }],
      { concurrency: 1, attempts: [] },
      NOW,
    );
    expect(admissions.map(({ starting }) => starting.length)).toEqual([0, 0, 0, 1]);
  });
});
