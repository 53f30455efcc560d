import assert from "node:assert/strict";
import { peakMegabytes } from "../lib/memory.js";
import { vacuum, type Store } from "../lib/store.js";
import { iso, range, slices } from "../lib/timing.js";
import { accepted, countEvents, openDuly, type ScheduleInput } from "../subjects/duly-library.js";

const DAY = 86_400_000;
const BUSY_SCHEDULES = 100;
const ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Sydney"];

export interface Size {
  schedules: number;
  events: number;
}

interface Options {
  store: Store;
  size: Size;
  start: number;
  /** The folder of an earlier release, to fill it with. */
  root?: string;
}

/** Five kinds in five zones, each first due 3 to 22 days after `now`. */
function cadenceOf(index: number, now: number): ScheduleInput["cadence"] {
  const start = iso(now + (3 + (index % 20)) * DAY + (index % 1439) * 60_000);
  const timeZone = ZONES[Math.floor(index / 5) % ZONES.length];
  return [
    { cron: `${index % 60} ${index % 24} * * *`, timeZone, start },
    { repeat: { every: 1, unit: "MONTH" as const }, timeZone, start },
    { rrule: "FREQ=WEEKLY;BYDAY=MO,TH", timeZone, start },
    { every: "6h", start },
    { once: start },
  ][index % 5];
}

/** Idle schedules, and a history from `start` on. Returns the clock's time and the peak memory. */
export default async function run({ store, size, start, root }: Options) {
  const duly = await openDuly(store, { clock: iso(start), tasks: { count() {} } }, root);
  const save = (inputs: ScheduleInput[]) => accepted(duly.client.saveSchedules({ inputs }));
  const seconds = size.events / BUSY_SCHEDULES;
  const now = start + 1000 * seconds;
  await save(
    range(BUSY_SCHEDULES).map((index) => ({
      name: `busy-${index}`,
      cadence: { every: "1s", end: iso(now) },
      catchUp: "REPLAY",
      overlap: "ALLOW",
    })),
  );
  // The outages below hold these, so that there is a page of problems.
  await save(
    range(100).map((index) => ({
      name: `held-${index}`,
      cadence: { once: iso(start + 1000) },
      catchUp: "ASK",
      grace: "1s",
    })),
  );
  for (const slice of slices(range(seconds, 1), 1000))
    await accepted(
      duly.client.advanceClock({ to: iso(start + 1000 * slice.at(-1)!), outage: true }),
    );
  assert.equal(await countEvents(duly, { status: ["SUCCEEDED"] }), size.events);
  for (let from = 0; from < size.schedules; from += 1000) {
    await save(
      range(1000, from).map((index) => ({
        name: `idle-${index}`,
        cadence: cadenceOf(index, start),
        catchUp: "REPLAY",
        action: { task: "count" },
      })),
    );
  }
  await duly.close();
  await vacuum(store);
  return { now, megabytes: peakMegabytes() };
}
