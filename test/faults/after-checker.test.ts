import { expect, test } from "vitest";
import { checkAfter } from "./after-checker.js";

const iso = (time: number) => new Date(time).toISOString();

/** An event for each trigger, delivered and answered at the given time, or failed with no attempt. */
function evidenceOf(plan: object, runs: Record<number, number | null>): any {
  const all = Object.entries(runs).map(([due, at]) => ({
    id: `${plan["name"]} ${due}`,
    scheduled: iso(Number(due)),
    at,
  }));
  return {
    plan,
    rhythms: [],
    triggers: all,
    events: all.map(({ id, scheduled, at }) => ({
      id,
      scheduled,
      status: at ? "SUCCEEDED" : "FAILED",
      attempts: at ? [{}] : [],
    })),
    deliveries: all.flatMap(({ id, at }) =>
      at ? { id, arrivedAt: at, answeredAt: at, status: 200 } : [],
    ),
  };
}

test.each([
  ["REPLAY", { 10: 11, 20: 21 }, 22, []],
  ["REPLAY", { 10: 23, 20: 21 }, 22, ["begun before its period was done"]],
  ["REPLAY", { 10: null, 20: 21 }, 22, ["begun before its period was done"]],
  ["LATEST", { 10: null, 20: 21 }, 22, []],
  ["REPLAY", { 10: null, 20: 21 }, null, []],
  ["LATEST", { 10: null, 20: 21 }, null, ["not begun, though its period was done"]],
])("after a %s leader's runs %j, a start at %s breaks %j", (catchUp, runs, begunAt, rules) => {
  const evidence = [
    evidenceOf({ name: "leader", catchUp }, runs),
    evidenceOf({ name: "follower", after: ["leader"] }, { 0: 1, 20: begunAt }),
  ];
  expect(checkAfter(evidence).map(({ rule }) => rule)).toEqual(rules);
});

test.each([
  [2000, 3001, []],
  [2000, null, ["not begun, though its period was done"]],
  [1000, null, []],
  [1000, 3001, ["begun after its leader had ended"]],
])("after a leader of %i ms that ended at 2,500, a start at %s breaks %j", (ms, begunAt, rules) => {
  const ending = {
    value: { seconds: ms / 1000, end: 2500 },
    sentAt: 0,
    endedAt: 1,
    confirmed: true,
  };
  const evidence = [
    { ...evidenceOf({ name: "leader", catchUp: "LATEST" }, { 2000: 2001 }), rhythms: [ending] },
    evidenceOf({ name: "follower", after: ["leader"] }, { 3000: begunAt }),
  ];
  expect(checkAfter(evidence).map(({ rule }) => rule)).toEqual(rules);
});
