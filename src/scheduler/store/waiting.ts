// Finds the schedules that may have an event to start. Each has a row in `waiting_schedules`, which
// says when to look at it again, or in which line it stands: a line for each task, command, receiver
// and group. The rows are only hints, since a claim decides from the events themselves. They are
// written under the schedule's lock, and are narrow because they change far more often than it does.
import { type RawBuilder, sql } from "kysely";
import {
  type Columns,
  deleteRows,
  insertRows,
  isAmong,
  selectEach,
  startsWith,
} from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { GROUP_LINES } from "../decide/lines.js";
import type { Refusals } from "../decide/slots.js";
import type { EventKey, EventRow, WaitingRow } from "../tables.js";
import { isLive } from "./queue.js";

const LOOKS_PER_ROUND = 1000;

const COLUMNS: Columns<WaitingRow> = {
  schedule_id: "bigint",
  look_at: "bigint",
  line: "text",
  place: "bigint",
  target: "text",
  requirement: "text",
};

/** Whom this server could serve: what it can run, and to whom it refuses a slot. */
export interface Eligible extends Refusals {
  provides: readonly string[];
}

export interface InLine {
  schedule_id: number;
  place: number;
}

function upsert(tx: Session, rows: readonly WaitingRow[], changes: string): Promise<void> {
  const onConflict = sql`on conflict (schedule_id) do update
    set target = excluded.target, requirement = excluded.requirement, ${sql.raw(changes)}`;
  return insertRows<WaitingRow>(tx, "waiting_schedules", COLUMNS, rows, onConflict);
}

/** Assigns the smaller of a column's stored and new values, where null means "none". */
function earlierOf(column: string): string {
  const [stored, given] = [`waiting_schedules.${column}`, `excluded.${column}`];
  return `${column} = case when ${stored} is null or ${given} < ${stored} then ${given} else ${stored} end`;
}

/**
 * Merges these rows into the stored ones, keeping the earlier time to look and the earlier place in
 * line.
 */
export function addWaiting(tx: Session, rows: readonly WaitingRow[]): Promise<void> {
  const line = "line = coalesce(excluded.line, waiting_schedules.line)";
  return upsert(tx, rows, `${earlierOf("look_at")}, ${earlierOf("place")}, ${line}`);
}

/** Replaces the stored rows. With `keepsPlace`, a schedule keeps an earlier place in its line. */
export function replaceWaiting(
  tx: Session,
  rows: readonly WaitingRow[],
  { keepsPlace }: { keepsPlace: boolean },
): Promise<void> {
  const place = keepsPlace ? earlierOf("place") : "place = excluded.place";
  return upsert(tx, rows, `look_at = excluded.look_at, line = excluded.line, ${place}`);
}

export function removeWaiting(tx: Session, ids: readonly number[]): Promise<void> {
  const keys = ids.map((schedule_id) => ({ schedule_id }));
  return deleteRows<(typeof keys)[number]>(
    tx,
    "waiting_schedules",
    { schedule_id: "bigint" },
    keys,
  );
}

export interface DueLooks {
  /** The schedules whose own `look_at` has come. */
  looked: number[];
  /** The schedules with an event whose `wake_at` has come. */
  woken: number[];
  /** The schedules that have a recheck. */
  rechecked: number[];
  /** The first `look_at` or `wake_at` that is still ahead. Infinity if there is none. */
  nextAt: number;
}

export async function findDueLooks(tx: Session, now: number): Promise<DueLooks> {
  const dueAndNext = (table: string, name: "look_at" | "wake_at"): RawBuilder<unknown> => {
    const column = sql.raw(name);
    // The newest wake-ups go first, so that a flood of them, or many that are locked, hide no later one.
    const order = sql.raw(name === "wake_at" ? "desc" : "asc");
    const first = sql`select schedule_id, ${column} as at, ${sql.lit(name)} as source from ${tx.table(table)}`;
    return sql`select * from (${first} where ${column} <= ${now} and ${isLive(tx)} order by ${column} ${order} limit ${sql.lit(LOOKS_PER_ROUND)}) as due
      union all select * from (${first} where ${column} > ${now} order by ${column} limit 1) as ahead`;
  };
  const rows = await tx.all<{ schedule_id: number; at: number; source: string }>(
    sql`${dueAndNext("waiting_schedules", "look_at")} union all ${dueAndNext("events", "wake_at")}
      union all select * from (select distinct schedule_id, cast(${now} as bigint) as at, 'recheck' as source
        from ${tx.table("rechecks")} where ${isLive(tx)} order by schedule_id limit ${sql.lit(LOOKS_PER_ROUND)}) as rechecked`,
  );
  const dueBy = (column: string): number[] =>
    rows.filter(({ source, at }) => source === column && at <= now).map((row) => row.schedule_id);
  return {
    looked: dueBy("look_at"),
    woken: dueBy("wake_at"),
    rechecked: dueBy("recheck"),
    nextAt: Math.min(...rows.map(({ at }) => at).filter((at) => at > now)),
  };
}

/** Clears the wake-ups that `findDueLooks` found for these locked schedules. Returns their events. */
export async function clearWakeUps(
  tx: Session,
  ids: readonly number[],
  now: number,
): Promise<(EventKey & Pick<EventRow, "state">)[]> {
  if (ids.length === 0) return [];
  const events = tx.table("events");
  return tx.all(sql`update ${events} set wake_at = null
    where (scheduled, schedule_id, serial) in (select * from (
        select scheduled, schedule_id, serial from ${events} where wake_at <= ${now} and ${isLive(tx)}
        order by wake_at desc limit ${sql.lit(LOOKS_PER_ROUND)}) as due
      where ${isAmong(tx, "schedule_id", ids)} and exists (select 1 from ${events}
        where scheduled = due.scheduled and schedule_id = due.schedule_id and serial = due.serial ${tx.skipLocked}))
    returning scheduled, schedule_id, serial, state`);
}

function isProvided(tx: Session, { provides }: Eligible): RawBuilder<boolean> {
  return sql`(requirement is null or ${isAmong(tx, "requirement", provides)})`;
}

function startsWithNone(column: string, prefixes: readonly string[]): RawBuilder<boolean> {
  const matches = prefixes.map((prefix) => startsWith(column, prefix));
  return sql`not (${sql.join([sql`1 = 0`, ...matches], sql` or `)})`;
}

/**
 * The lines that have someone in them: those of all groups, and the next `most` others after
 * `lastLine` that this server could serve. It steps through the index from one line to the next,
 * so a long line costs no more than a short one. Each step lands at the back of a line, because
 * the front is where PostgreSQL keeps dead rows for as long as some transaction stays open.
 */
export async function findLines(
  tx: Session,
  lastLine: string,
  most: number,
  eligible: Eligible,
): Promise<string[]> {
  const waiting = tx.table("waiting_schedules");
  const firstLine = (condition: unknown): RawBuilder<unknown> =>
    sql`(select line from ${waiting} where line is not null and ${condition} order by line limit 1)`;
  // `union` ends the steps at the first line that they have found before.
  const steps = (start: string, next: (line: unknown) => unknown): RawBuilder<unknown> =>
    sql`with recursive lines (line) as (select ${next(start)} union select ${next(sql`lines.line`)} from lines)
      select line from lines where line is not null`;
  const ofGroups = steps(GROUP_LINES.after, (line) =>
    firstLine(sql`line > ${line} and line < ${GROUP_LINES.before}`),
  );
  // The lines of groups sort before all others, so this goes round without meeting one.
  const inTurn = steps(
    lastLine || GROUP_LINES.before,
    (line) =>
      sql`coalesce(${firstLine(sql`line > ${line}`)}, ${firstLine(sql`line > ${GROUP_LINES.before}`)})`,
  );
  const rows = await tx.all<{ line: string }>(sql`select line from (${ofGroups}) as of_groups
    union all select line from (${inTurn} and ${startsWithNone("line", eligible.targetPrefixes)}
      and (select ${isProvided(tx, eligible)} from ${waiting} where line = lines.line order by place desc limit 1)
      limit ${most}) as in_turn`);
  return rows.map(({ line }) => line);
}

function firstInLine(
  tx: Session,
  wanted: readonly { line: string; take: number }[],
  eligible: Eligible,
  condition: RawBuilder<unknown>,
): Promise<InLine[][]> {
  const isAllowed = sql`not (${isAmong(tx, "schedule_id", eligible.scheduleIds)})
    and ${startsWithNone("target", eligible.targetPrefixes)}`;
  return selectEach<{ line: string; take: number }, InLine>(
    tx,
    { line: "text", take: "bigint" },
    wanted,
    ({ line, take }) => sql`select schedule_id, place from ${tx.table("waiting_schedules")}
      where line = ${line} and ${isProvided(tx, eligible)} and ${isAllowed} and ${condition}
      order by place, schedule_id limit ${take}`,
  );
}

/** Locks the first `take` schedules of each line. It passes over those that another transaction has. */
export function lockFirstInLine(
  tx: Session,
  wanted: readonly { line: string; take: number }[],
  eligible: Eligible,
): Promise<InLine[][]> {
  const isLocked = sql`exists (select 1 from ${tx.table("schedules")} where id = schedule_id ${tx.skipLocked})`;
  return firstInLine(tx, wanted, eligible, isLocked);
}

/** For each line, the place of its first schedule other than `ids`. Infinity if it has no other. */
export async function findFirstOthers(
  tx: Session,
  lines: readonly string[],
  ids: readonly number[],
  eligible: Eligible,
): Promise<number[]> {
  const wanted = lines.map((line) => ({ line, take: 1 }));
  const found = await firstInLine(
    tx,
    wanted,
    eligible,
    sql`not (${isAmong(tx, "schedule_id", ids)})`,
  );
  return found.map(([first]) => first?.place ?? Infinity);
}
