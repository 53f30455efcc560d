import { describe, expect, test } from "vitest";
import { admit } from "../../src/scheduler/decide/admit.js";
import { nextLendingAt, Slots } from "../../src/scheduler/decide/slots.js";

const NOW = 1000;

function event(scheduled: number, changes = {}) {
  const key = { scheduled, schedule_id: 0, serial: 0 };
  return { ...key, state: "QUEUED", due_at: scheduled, awaits: null, ...changes };
}

function candidate(id: number, overlap: string, events, changes: any = {}): any {
  const { group = null, ...rest } = changes;
  return {
    schedule: { id, requirement: null, definition: { overlap, group } },
    events: events.map((each) => (typeof each === "number" ? event(each) : each)),
    target: task(`of ${id}`),
    mostStarts: 100,
    place: 0,
    ...rest,
  };
}

const task = (name: string) => `task ${name}\n\n`;

function run(candidates, { concurrency = 16, attempts = [], groups = {}, lastLine = "" } = {}) {
  const slots = new Slots({ concurrency, attempts, at: NOW });
  return admit<any>(candidates, new Map(Object.entries(groups)), { slots, lastLine, now: NOW });
}

/** By schedule id: the scheduled times that start, and from when another could. */
function decide(candidates, concurrency = 16, attempts = []) {
  return Object.fromEntries(
    run(candidates, { concurrency, attempts }).admissions.map(
      ({ candidate, ready, starts, laterAt }) => [
        candidate.schedule.id,
        [
          ready.slice(0, starts).map(({ scheduled }) => scheduled),
          ready.length > starts ? NOW : laterAt,
        ],
      ],
    ),
  );
}

describe("overlap", () => {
  const retry = event(1, { state: "WAITING", due_at: 5000 });
  const awaiting = { ...retry, awaits: "data" };
  const manual = event(3, { origin: "MANUAL" });

  test.each([
    ["a condition blocks a queue's later triggers", "QUEUE", [awaiting, 2], [[], 5000]],
    ["a manual run passes it", "QUEUE", [awaiting, 2, manual], [[3], null]],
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

  test("go to the first in a line, and last to one that was not waiting", () => {
    const target = task("shared");
    const candidates = [Infinity, 20, 10].map((place, id) =>
      candidate(id, "ALLOW", [1, 2], { place, target }),
    );
    expect(decide(candidates, 2)).toEqual({ 0: [[], NOW], 1: [[1], NOW], 2: [[1], NOW] });
  });

  test("go to the lines in turn, however long each is", () => {
    const inLine = (name: string, id: number) =>
      candidate(id, "QUEUE", [1], { target: task(name) });
    const candidates = ["a", "a", "a", "b", "c"].map(inLine);
    let lastLine = "";
    const served = Array.from({ length: 4 }, () => {
      const round = run(candidates, { concurrency: 1, lastLine });
      lastLine = round.lastLine;
      return round.admissions.find(({ starts }) => starts > 0).candidate.schedule.id;
    });
    expect(served).toEqual([0, 3, 4, 0]);
  });

  test.each([
    [true, [2]],
    [false, []],
  ])("are lent by slow attempts (%s), but not to their own schedule", (isSlow, started) => {
    const startedAt = isSlow ? NOW - 150 : NOW - 149;
    const attempts = [1, 1].map((scheduleId) => ({ scheduleId, target: task("of 1"), startedAt }));
    const decided = decide([candidate(1, "ALLOW", [1]), candidate(2, "QUEUE", [2])], 2, attempts);
    expect([decided[1][0], decided[2][0]]).toEqual([[], started]);
  });

  test("are looked at again when the first attempt that the last round saw as quick is slow", () => {
    const attempts = [800, 851, 853].map((startedAt) => ({ scheduleId: 1, target: "", startedAt }));
    const next = (concurrency: number, at: number) => nextLendingAt({ concurrency, attempts, at });
    expect([next(3, 1000), next(3, 1001), next(3, 1003)]).toEqual([1001, 1003, Infinity]);
    expect(next(4, 1000)).toBe(Infinity);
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
      attempts.push(...started.map(([id]) => ({ scheduleId: Number(id), target, startedAt: 0 })));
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
  const open = { a: { mostStarts: 3, latestScheduled: Infinity } };

  test.each([
    ["starts its oldest, as far as each overlap allows", open, 16, [1, 5, 1, null, 1, null]],
    ["takes no more slots than there are", open, 1, [0, 2, 1, null, 0, 4]],
    [
      "lets nothing overtake an event it cannot see",
      { a: { mostStarts: 3, latestScheduled: 3 } },
      16,
      [1, 5, 1, null, 0, 4],
    ],
    ["that is not open starts nothing", {}, 16, [0, 2, 0, 1, 0, 4]],
  ])("%s", (_, groups, concurrency, expected) => {
    const { admissions } = run(members(), { groups, concurrency });
    expect(
      admissions.flatMap(({ ready, starts }) => [starts, ready[starts]?.scheduled ?? null]),
    ).toEqual(expected);
  });

  test("that has just started an event does not keep a schedule from the last slot", () => {
    const candidates = [...members(), candidate(4, "QUEUE", [900])];
    const { lastLine } = run(candidates, { groups: open, concurrency: 1 });
    const { admissions } = run(candidates, { groups: open, concurrency: 1, lastLine });
    expect(admissions.map(({ starts }) => starts)).toEqual([0, 0, 0, 1]);
  });
});
