// The loops ask these on every tick, so none may read or sort all schedules or all events.
import { expect, test, vi } from "vitest";
import { TABLE_SETS } from "../../src/app/migrations.js";
import type { Session } from "../../src/db/session.js";
import { findDeadlines } from "../../src/scheduler/store/open.js";
import { findAborted, findExpiring } from "../../src/scheduler/store/endings.js";
import * as groups from "../../src/scheduler/store/groups.js";
import * as waiting from "../../src/scheduler/store/waiting.js";
import { open } from "../support/notes-database.js";

const eligible = { provides: ["a"], scheduleIds: [1], targetPrefixes: ["a"] };

test.each<[string, (read: Session) => Promise<unknown>, string[]]>([
  [
    "what is due for a look",
    (read) => waiting.findDueLooks(read, 1),
    ["waiting_for_time", "waiting_for_time", "events_waking", "events_waking"],
  ],
  [
    "the next lines",
    (read) => waiting.findLines(read, "", 1, eligible),
    Array(7).fill("waiting_in_line"),
  ],
  [
    "the first in a line",
    (read) => waiting.lockFirstInLine(read, [{ line: "a", take: 1 }], eligible),
    ["waiting_in_line", "PRIMARY KEY"],
  ],
  [
    "the first of the others",
    (read) => waiting.findFirstOthers(read, ["a"], [1], eligible),
    ["waiting_in_line"],
  ],
  [
    "a group's running events",
    (read) => groups.countRunning(read, ["a"]),
    ["events_running", "PRIMARY KEY", "events_open_in_group", "PRIMARY KEY"],
  ],
  ["the next deadline", (read) => findDeadlines(read, 1), ["events_open_until"]],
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
  const reads = details.filter((detail) =>
    /^(SEARCH|SCAN) (events|schedules|waiting_schedules)\b/.test(detail),
  );
  expect(
    reads
      .map((detail) => /INDEX (\w+)|PRIMARY KEY/.exec(detail))
      .map((found) => found?.[1] ?? found?.[0]),
  ).toEqual(indexes);
  expect(details.filter((detail) => /FOR .*ORDER BY/.test(detail))).toEqual([]);
});
