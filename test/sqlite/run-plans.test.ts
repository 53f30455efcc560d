// The loops ask these on every tick, so none may read or sort all schedules or all events.
import { expect, test, vi } from "vitest";
import { TABLE_SETS } from "../../src/app/migrations.js";
import type { Session } from "../../src/db/session.js";
import { findAborted, findExpiring } from "../../src/scheduler/store/endings.js";
import * as groups from "../../src/scheduler/store/groups.js";
import { earliestRun, lockRunnable } from "../../src/scheduler/store/runnable.js";
import { open } from "../support/notes-database.js";

const runnable = { provides: ["a"], except: [1] };
const room = { slots: 1, scheduleIds: [1], targetPrefixes: ["a"] };
const BOTH_LISTS = ["schedules_without_slot", "schedules_to_run"];

test.each<[string, (read: Session) => Promise<unknown>, string[]]>([
  ["the next run", (read) => earliestRun(read, runnable, room), BOTH_LISTS],
  ["a round's schedules", (read) => lockRunnable(read, runnable, room, 1, 1), BOTH_LISTS],
  ["the groups with a queue", groups.findQueuedGroups, ["schedules_queued", "schedules_queued"]],
  [
    "a group's queue",
    (read) => groups.findQueues(read, [{ name: "a", take: 1 }], runnable),
    ["schedules_queued"],
  ],
  [
    "what has yet to join it",
    (read) => groups.findUnqueued(read, ["a"], [], runnable, 1),
    ["schedules_of_group"],
  ],
  ["a group's running events", groups.countRunning, ["events_running", "PRIMARY KEY"]],
  ["the events that expire", (read) => findExpiring(read, 1), ["events_expiring"]],
  ["the aborted events", findAborted, ["events_running"]],
])("%s is found by index", async (_, use, indexes) => {
  const { read } = await open(":memory:", TABLE_SETS as any);
  const run = vi.spyOn(read, "run");
  await use(read);
  const [[{ sql, parameters }]] = run.mock.calls;
  const { rows } = await read.run({
    sql: `explain query plan ${sql}`,
    parameters: parameters.map(() => 1),
  });
  const details = rows.map((row) => row["detail"]);
  const reads = details.filter((detail) => /^(SEARCH|SCAN) (events|all_schedules)\b/.test(detail));
  expect(
    reads
      .map((detail) => /INDEX (\w+)|PRIMARY KEY/.exec(detail))
      .map((found) => found?.[1] ?? found?.[0]),
  ).toEqual(indexes);
  expect(details.filter((detail) => /FOR .*ORDER BY/.test(detail))).toEqual([]);
});
