import assert from "node:assert/strict";
import { peakMegabytes } from "../lib/memory.js";
import type { Store } from "../lib/store.js";
import { iso, millisecondsOf, range } from "../lib/timing.js";
import { accepted, graphql, openDuly } from "../subjects/duly-library.js";

const DAY = 86_400_000;
const TRIGGERS_A_SAMPLE = 10;
const [WARM_UP, SAMPLES] = [10, 21];

/** One page of each list, with how many rows it must have. */
function pages(from: number, now: number): Record<string, [string, number]> {
  const schedules = "{ nodes { name state next health tally { onTime } } }";
  const events = "{ nodes { id scheduled status schedule { name } } }";
  const triggers = "{ nodes { scheduled outcome event { id } } }";
  const [month, middle] = [`from: "${iso(from)}", to: "${iso(from + 30 * DAY)}"`, (from + now) / 2];
  return {
    schedules: [`schedules ${schedules}`, 100],
    "schedules by prefix": [`schedules(prefix: "idle-9") ${schedules}`, 100],
    "schedules by state": [`schedules(state: HELD) ${schedules}`, 100],
    problems: ["problems { totalCount nodes { code message schedule { name } } }", 100],
    "schedules by health": [`schedules(health: [FAILING, OVERDUE, STALLED]) ${schedules}`, 0],
    "events, newest first": [`events(order: NEWEST_FIRST) ${events}`, 100],
    "events from a time": [`events(where: { from: "${iso(middle)}" }) ${events}`, 100],
    "events by status": [`events(where: { status: [FAILED] }) ${events}`, 0],
    "one schedule's events": [`events(where: { schedule: "busy-50" }) ${events}`, 100],
    "one schedule's triggers": [`schedule(name: "busy-50") { triggers ${triggers} }`, 100],
    "all triggers, past": [`triggers(${month}) ${triggers}`, 100],
    "all triggers, upcoming": [`triggers(${month}, prefix: "idle-") ${triggers}`, 100],
  };
}

interface Filled {
  store: Store;
  start: number;
  now: number;
}

/** What can be timed on one installation, by name. Each gives milliseconds. */
async function open({ store, start, now }: Filled) {
  let handled = 0;
  const duly = await openDuly(store, { clock: iso(now), tasks: { count: () => ++handled } });
  const triggers = (WARM_UP + SAMPLES) * TRIGGERS_A_SAMPLE;
  const cadence = { every: "1s", end: iso(now + 1000 * triggers) };
  const input = { name: "timed", cadence, catchUp: "REPLAY" as const, action: { task: "count" } };
  await accepted(duly.client.saveSchedule({ input }));
  const steps: Record<string, () => Promise<number>> = {
    async "One trigger"() {
      const expected = handled + TRIGGERS_A_SAMPLE;
      const to = iso(now + 1000 * expected);
      const milliseconds = await millisecondsOf(() => accepted(duly.client.advanceClock({ to })));
      assert.equal(handled, expected);
      return milliseconds / TRIGGERS_A_SAMPLE;
    },
    "Pause and resume one schedule by name": () =>
      millisecondsOf(async () => {
        await accepted(duly.client.pauseSchedule({ name: "idle-500" }));
        await accepted(duly.client.resumeSchedule({ name: "idle-500" }));
      }),
  };
  for (const [list, [selection, rows]] of Object.entries(pages(start, now))) {
    steps[`Page of ${list}`] = () =>
      millisecondsOf(async () => {
        const { page } = await graphql(duly, `{ page: ${selection} }`);
        assert.equal((page.triggers ?? page).nodes.length, rows, selection);
      });
  }
  return { duly, steps, costs: {} as Record<string, number[]> };
}

/** Times the installations in turns, so that the machine's drift is the same for all. */
export default async function run({ filled }: { filled: Filled[] }) {
  const opened = await Promise.all(filled.map(open));
  for (const name of Object.keys(opened[0].steps)) {
    for (const turn of range(WARM_UP + SAMPLES)) {
      for (const { steps, costs } of opened) {
        const milliseconds = await steps[name]();
        if (turn >= WARM_UP) (costs[name] ??= []).push(milliseconds);
      }
    }
  }
  for (const { duly } of opened) await duly.close();
  return { costs: opened.map(({ costs }) => costs), megabytes: peakMegabytes() };
}
