// SQLite has no statistics here, and would as soon look for an unfinished event through all history.
import { expect, test, vi } from "vitest";
import type { Session } from "../../src/db/session.js";
import { TABLE_SETS } from "../../src/migrations.js";
import * as events from "../../src/scheduler/store/events.js";
import { isFilterScheduled } from "../../src/scheduler/store/inputs.js";
import { findExpired, findFronts, oldestPending } from "../../src/scheduler/store/queue.js";
import { open } from "../support/notes-database.js";

const states = ["QUEUED", "WAITING", "RUNNING"] as const;
const page = { order: "NEWEST_FIRST", after: null, limit: 10 } as const;
const later = { ...page, after: [1, 1, 0] as events.EventCursor };

test.each<[string, (read: Session) => Promise<unknown>]>([
  ["a claim side by side", (read) => findFronts(read, [{ id: 1, take: 1 }], true)],
  ["a claim in a queue", (read) => findFronts(read, [{ id: 1, take: 1 }], false)],
  ["the search for lost leases", (read) => findExpired(read, 1)],
  ["the oldest pending event", (read) => oldestPending(read, 1)],
  ["the search for a filter's events", (read) => isFilterScheduled(read, "a")],
  ["a page", (read) => events.listEvents(read, { states }, page)],
  ["a later page", (read) => events.listEvents(read, { states, from: 1, to: 2 }, later)],
  ["one schedule's page", (read) => events.listEvents(read, { states, schedule: "a" }, later)],
  ["each schedule's page", (read) => events.listEventsOfEach(read, [1], { states }, page)],
  ["a count", (read) => events.countEvents(read, { states, schedule: "a", from: 1 })],
  ["each schedule's count", (read) => events.countEventsOfEach(read, [1], { states })],
  ["a search by prefix", (read) => events.schedulesWithEvents(read, { states, prefix: "a" })],
  ["cancelling", (read) => events.moveEvents(read, [1], { states }, "CANCELLED", 1)],
])("%s reads no finished event", async (_, use) => {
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
  expect(reads).not.toEqual([]);
  expect(reads.filter((detail) => !/INDEX events_(queued|waiting|running)/.test(detail))).toEqual(
    [],
  );
});
