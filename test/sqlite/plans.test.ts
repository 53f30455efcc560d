// SQLite has no statistics here, and would as soon look for an unfinished event through all history.
import { expect, test, vi } from "vitest";
import type { Session } from "../../src/db/session.js";
import { TABLE_SETS } from "../../src/app/migrations.js";
import * as events from "../../src/scheduler/store/events.js";
import { isFilterScheduled } from "../../src/scheduler/store/inputs.js";
import {
  findLapsed,
  findUnfinishedIds,
  lockUnfinished,
  oldestPending,
} from "../../src/scheduler/store/queue.js";
import { open } from "../support/notes-database.js";

const states = ["QUEUED", "WAITING", "RUNNING"] as const;
const page = { order: "NEWEST_FIRST", after: null, limit: 10 } as const;
const later = { ...page, after: [1, 1, 0] as events.EventCursor };
const findKeys = (read, filter, after) =>
  Promise.all(states.map((state) => events.findKeys(read, filter, state, { after, limit: 10 })));

test.each<[string, (read: Session) => Promise<unknown>, number]>([
  [
    "a claim side by side",
    (read) => lockUnfinished(read, [{ id: 1, take: 1 }], { sideBySide: true }),
    2,
  ],
  [
    "a claim in a queue",
    (read) => lockUnfinished(read, [{ id: 1, take: 1 }], { sideBySide: false }),
    4,
  ],
  ["the test for overlap", (read) => findUnfinishedIds(read, [1], 1), 4],
  ["the search for lost leases", (read) => findLapsed(read, 1), 1],
  ["the oldest pending event", (read) => oldestPending(read, 1), 4],
  ["the search for a filter's events", (read) => isFilterScheduled(read, "a"), 4],
  ["a page", (read) => events.listEvents(read, { states }, page), 3],
  ["a later page", (read) => events.listEvents(read, { states, from: 1, to: 2 }, later), 3],
  ["one schedule's page", (read) => events.listEvents(read, { states, schedule: "a" }, later), 3],
  ["each schedule's page", (read) => events.listEventsOfEach(read, [1], { states }, page), 3],
  ["a count", (read) => events.countEvents(read, { states, schedule: "a", from: 1 }), 3],
  ["each schedule's count", (read) => events.countEventsOfEach(read, [1], { states }), 3],
  ["a search by prefix", (read) => findKeys(read, { prefix: "a" }, null), 3],
  [
    "cancelling",
    (read) => findKeys(read, { schedule: "a" }, { scheduled: 1, schedule_id: 1, serial: 0 }),
    3,
  ],
])("%s reads no finished event", async (_, use, searches) => {
  const { read } = await open(":memory:", TABLE_SETS as any);
  const run = vi.spyOn(read, "run");
  await use(read);
  const reads = [];
  for (const [{ sql, parameters }] of run.mock.calls.slice()) {
    const { rows } = await read.run({
      sql: `explain query plan ${sql}`,
      parameters: parameters.map(() => 1),
    });
    const details = rows.map((row) => row["detail"]);
    reads.push(...details.filter((detail) => /^(SEARCH|SCAN) events?\b/.test(detail)));
  }
  expect(reads).toHaveLength(searches);
  expect(
    reads.filter((detail) => !/INDEX events_(queued|waiting|running|open )/.test(detail)),
  ).toEqual([]);
});
