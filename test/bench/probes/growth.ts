import assert from "node:assert/strict";
import { vacuum, type Store } from "../lib/store.js";
import { iso, millisecondsOf, range, repeat, slices } from "../lib/timing.js";
import { accepted, countEvents, graphql, openDuly, type Duly } from "../subjects/duly-library.js";
import { dailyAt } from "../subjects/subject.js";

const HOUR = 3_600_000;
const BUSY_SCHEDULES = 100;
const TRIGGERS_A_SAMPLE = 30;

/** One page of each list, with how many rows it must have. */
function pages(from: number, now: number): Record<string, [string, number]> {
  const schedules = "{ nodes { name state next tally { onTime } } }";
  const events = "{ nodes { id scheduled status schedule { name } } }";
  const triggers = "{ nodes { scheduled outcome event { id } } }";
  const [day, middle] = [`from: "${iso(from)}", to: "${iso(from + 24 * HOUR)}"`, (from + now) / 2];
  return {
    schedules: [`schedules ${schedules}`, 100],
    "schedules by prefix": [`schedules(prefix: "idle-9") ${schedules}`, 100],
    "schedules by state": [`schedules(state: HELD) ${schedules}`, 0],
    "events, newest first": [`events(order: NEWEST_FIRST) ${events}`, 100],
    "events from a time": [`events(where: { from: "${iso(middle)}" }) ${events}`, 100],
    "events by status": [`events(where: { status: [FAILED] }) ${events}`, 0],
    "one schedule's events": [`events(where: { schedule: "busy-50" }) ${events}`, 100],
    "one schedule's triggers": [`schedule(name: "busy-50") { triggers ${triggers} }`, 100],
    "all triggers, past": [`triggers(${day}) ${triggers}`, 100],
    "all triggers, upcoming": [`triggers(${day}, prefix: "idle-") ${triggers}`, 100],
  };
}

async function timePage(duly: Duly, selection: string, rows: number) {
  const read = async () => {
    const { page } = await graphql(duly, `{ page: ${selection} }`);
    assert.equal((page.triggers ?? page).nodes.length, rows, selection);
  };
  return (await repeat(30, () => millisecondsOf(read))).slice(-15);
}

export interface Size {
  schedules: number;
  events: number;
}

/** Grows one installation through `sizes`, and returns each size's costs in milliseconds. */
export default async function run({ store, sizes }: { store: Store; sizes: Size[] }) {
  // It begins in the recent past, so that the real clock can take over afterwards.
  const start = Math.floor(Date.now() / HOUR - 5) * HOUR;
  let now = start;
  let handled = 0;
  const duly = await openDuly(store, {
    clock: iso(start),
    concurrency: 1000,
    tasks: {
      count() {
        handled++;
      },
    },
  });
  const { client } = duly;
  const advance = (seconds: number, outage: boolean) =>
    accepted(client.advanceClock({ to: iso((now += seconds * 1000)), outage }));
  const save = async (names: string[], cadence: object, rest: object = {}) => {
    for (const slice of slices(names, 1000)) {
      const inputs = slice.map((name) => ({ name, cadence, catchUp: "REPLAY" as const, ...rest }));
      await accepted(client.saveSchedules({ inputs }));
    }
  };
  /** A trigger each second, for so many seconds from now. */
  const runFor = (seconds: number) => ({ every: "1s", end: iso(now + seconds * 1000) });

  const costs: Record<string, number[]>[] = [];
  let before: Size = { schedules: 0, events: 0 };
  for (const size of sizes) {
    const idle = range(size.schedules - before.schedules, before.schedules);
    await save(
      idle.map((index) => `idle-${index}`),
      { cron: dailyAt(start + 20 * HOUR), timeZone: "UTC" },
    );
    const seconds = (size.events - before.events) / BUSY_SCHEDULES;
    const busy = range(BUSY_SCHEDULES).map((index) => `busy-${index}`);
    await save(busy, runFor(seconds), { overlap: "ALLOW" });
    for (const { length } of slices(range(seconds), 1000)) await advance(length, true);
    assert.equal(await countEvents(duly, { prefix: "busy-", status: ["SUCCEEDED"] }), size.events);
    await vacuum(store);

    const cost: Record<string, number[]> = {};
    // Every list twice, keeping the second: cold code at the small size would hide growth.
    const lists = Object.entries(pages(start, now));
    for (const [list, [selection, rows]] of [...lists, ...lists]) {
      cost[`Page of ${list}`] = await timePage(duly, selection, rows);
    }
    handled = 0;
    const rounds = 15;
    await save(["timed"], runFor(rounds * TRIGGERS_A_SAMPLE), { action: { task: "count" } });
    const times: number[] = [];
    while (times.length < rounds) {
      times.push(await millisecondsOf(() => advance(TRIGGERS_A_SAMPLE, false)));
    }
    assert.equal(handled, rounds * TRIGGERS_A_SAMPLE);
    costs.push({ "One trigger": times.slice(-5).map((ms) => ms / TRIGGERS_A_SAMPLE), ...cost });
    before = size;
  }
  await duly.close();
  return costs;
}
