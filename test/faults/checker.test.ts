import { expect, test } from "vitest";
import { check, type Violation } from "./checker.js";
import type { Evidence } from "./evidence.js";

const at = (second: number) => new Date(second * 1000).toISOString();
const write = <Value>(value: Value, second: number, confirmed = true) => ({
  value,
  sentAt: second * 1000,
  endedAt: second * 1000 + 10,
  confirmed,
});

/** Every ten seconds up to :40, paused from :15 to :25, with :20 replayed. */
function faultless(): Evidence {
  const runs = [10, 20, 30, 40].map((due) => ({
    id: `e${due}`,
    scheduled: at(due),
    began: due === 20 ? 25 : due,
    isReplay: due === 20,
  }));
  return {
    plan: { name: "s", catchUp: "REPLAY", overlap: "QUEUE" },
    rhythms: [write({ seconds: 10, end: 40_000 }, 1)],
    paused: [write(false, 0), write(true, 15), write(false, 25)],
    sightings: [],
    freezes: [],
    tally: { onTime: 3, replayed: 1, skipped: 0, undecided: 0 },
    triggers: runs.map(({ id, scheduled, isReplay }) => ({
      scheduled,
      outcome: isReplay ? "REPLAYED" : "ON_TIME",
      skipReason: null,
      event: { id },
    })),
    events: runs.map(({ id, scheduled, began, isReplay }) => ({
      id,
      scheduled,
      origin: isReplay ? "REPLAY" : "ON_TIME",
      status: "SUCCEEDED",
      attempts: [{ number: 1, startedAt: at(began), error: null, httpStatus: 211 }],
    })),
    deliveries: runs.map(({ id, scheduled, began }) => ({
      id,
      schedule: "s",
      scheduled,
      attempt: 1,
      arrivedAt: began * 1000 + 5,
      answeredAt: began * 1000 + 9,
      closedAt: began * 1000 + 9,
      status: 211,
    })),
  };
}

function rulesBrokenBy(damage: (evidence: Evidence) => unknown) {
  const evidence = faultless();
  damage(evidence);
  return check(evidence).map(({ rule }) => rule);
}

test("a faultless run passes", () => {
  expect(check(faultless())).toEqual([]);
});

test("a request that got no answer may or may not have taken effect", () => {
  expect(rulesBrokenBy((e) => e.paused.push(write(true, 28, false)))).toEqual([]);
  expect(rulesBrokenBy((e) => e.rhythms.push(write({ seconds: 7 }, 28, false)))).toEqual([]);
});

const overlap = (e: Evidence) =>
  e.deliveries.push({ ...e.deliveries[3], attempt: 2, arrivedAt: 40_007 });

test("attempts may overlap while a server is frozen", () => {
  const frozen = (e: Evidence) => [overlap(e), e.freezes.push({ from: 5000, to: 40_000 })];
  expect(rulesBrokenBy(frozen)).not.toContain("two attempts at once");
});

const DAMAGE: [Violation["rule"], (evidence: Evidence) => unknown][] = [
  ["trigger lost", (e) => e.triggers.pop()],
  ["trigger invented", (e) => e.rhythms.push(write({ seconds: 7 }, 28))],
  ["trigger recorded twice", (e) => e.events.push({ ...e.events[3], id: "again" })],
  [
    "trigger skipped without cause",
    (e) => Object.assign(e.triggers[1], { outcome: "SKIPPED", skipReason: "FUTURE_ONLY" }),
  ],
  ["trigger on time during a pause", (e) => (e.triggers[1].outcome = "ON_TIME")],
  ["tally differs from the ledger", (e) => e.tally.onTime++],
  ["ledger differs from the events", (e) => e.events.pop()],
  ["event not finished", (e) => (e.events[3].status = "RUNNING")],
  ["event not finished", (e) => e.deliveries.pop()],
  ["attempt delivered twice", (e) => e.deliveries.push(e.deliveries[3])],
  ["two attempts at once", overlap],
  ["begun twice under FAIL", (e) => [overlap(e), (e.plan.maxAttempts = 1)]],
  ["event not finished", (e) => [(e.events[3].status = "FAILED"), (e.plan.maxAttempts = 1)]],
  ["delivery not on record", (e) => e.deliveries.push({ ...e.deliveries[3], attempt: 2 })],
  ["result taken from another attempt", (e) => (e.events[0].attempts[0].httpStatus = 212)],
  ["time not the database's", (e) => (e.events[3].attempts[0].startedAt = at(100))],
  ["QUEUE order broken", (e) => (e.deliveries[2].answeredAt = 41_000)],
  ["started after a pause returned", (e) => (e.events[1].attempts[0].startedAt = at(21))],
  [
    "started after a pause returned",
    (e) =>
      e.sightings.push({ pausedAt: 15_010, seenAt: 15_020, pending: [{ id: "e10", attempts: 0 }] }),
  ],
];

test.each(DAMAGE)("it reports: %s", (rule, damage) => {
  expect(rulesBrokenBy(damage)).toContain(rule);
});
