// Reads what the rule needs to know of some schedules. Each query takes a few steps through an index
// for each schedule, however long its history is.
import { type RawBuilder, sql } from "kysely";
import { selectEach } from "../db/batch.js";
import { avoidKeyOrder } from "../db/index-hints.js";
import type { Session } from "../db/session.js";
import { milliseconds } from "../scheduler/decide/durations.js";
import { isOwed } from "../scheduler/decide/owed.js";
import type { Environment } from "../scheduler/environment.js";
import {
  type EventState,
  isTroubled,
  type Schedule,
  UNFINISHED_STATES,
} from "../scheduler/model.js";
import { findEvents } from "../scheduler/store/events.js";
import { partOf } from "../scheduler/store/lapses.js";
import { eventsIn, isNotAhead } from "../scheduler/store/queue.js";
import type { EventKey, EventRow, EventSummary, LapseRow } from "../scheduler/tables.js";
import { findProblemsOf, type ProblemRow } from "./store.js";
import { type Queue, readQueues, waitingFor } from "./waiting.js";

/** A message counts up to this many lapses, and says "more than" beyond it. */
export const MOST_COUNTED = 10;

const CAUSES = ["FAILED", "EXPIRED", "OUTAGE", "EDIT", "OVERLAP"] as const;

/** A trigger that has had no success. */
export interface Unmet {
  scheduled: number;
  /** When `succeedWithin` began to count for it. */
  from: number;
  fate: EventState | LapseRow["cause"];
}

export interface Facts {
  /** The problems that its last review found. */
  known: ProblemRow[];
  queue: Queue;
  /** What the event at the front of the queue waits for. */
  holdUp: string | null;
  /** A few of each cause: the newest failures, and the oldest of the others. */
  lapses: Record<LapseRow["cause"], LapseRow[]>;
  /** The event of the newest failure, unless it is pruned. */
  lastFailed: EventSummary | null;
  /** The oldest of each fate, of the decided triggers that `succeedWithin` applies to. */
  unmet: Unmet[];
}

/** In the order of `schedules`. */
export async function readFacts(
  environment: Environment,
  session: Session,
  schedules: readonly Schedule[],
): Promise<Facts[]> {
  const now = environment.clock.now();
  const troubled = schedules.filter(isTroubled);
  const known = await findProblemsOf(session, troubled);
  const lapses = await readLapses(session, troubled);
  const queues = await readQueues(environment, session, schedules);
  const unmet = await readUnmet(session, schedules, known, now);
  const fronts = await eventsBySchedule(
    session,
    queues.flatMap(
      ({ pending }) => pending.find(({ due_at }) => due_at <= now) ?? pending[0] ?? [],
    ),
  );
  const lastFailed = await eventsBySchedule(
    session,
    [...lapses.values()].flatMap(({ FAILED: [last] }) =>
      last ? { ...last, scheduled: last.first_at } : [],
    ),
  );
  return schedules.map((schedule, index) => {
    const [queue, event] = [queues[index] as Queue, fronts.get(schedule.id)];
    return {
      known: known.filter(({ schedule_id }) => schedule_id === schedule.id),
      queue,
      holdUp: event ? waitingFor({ schedule, queue, event }, now) : null,
      lapses: lapses.get(schedule) ?? byCause([]),
      lastFailed: lastFailed.get(schedule.id) ?? null,
      unmet: unmet.get(schedule) ?? [],
    };
  });
}

/** `succeedWithin` applies to no trigger up to this: a success made up for it, or it was dismissed. */
export function excusedThrough({ definition, succeededThrough, dismissedAt }: Schedule): number {
  const madeUp = isOwed(definition) ? null : succeededThrough;
  const withinMs = milliseconds(definition.succeedWithin ?? "0s");
  return Math.max(
    madeUp?.scheduled ?? Number.MIN_SAFE_INTEGER,
    dismissedAt === null ? Number.MIN_SAFE_INTEGER : dismissedAt - withinMs - 1,
  );
}

async function eventsBySchedule(
  session: Session,
  keys: readonly EventKey[],
): Promise<Map<number, EventSummary>> {
  const events = (await findEvents(session, keys)).filter((event) => event !== null);
  return new Map(events.map((event) => [event.schedule_id, event]));
}

function unionOf(parts: readonly RawBuilder<unknown>[]): RawBuilder<never> {
  const named = parts.map((part, index) => sql`select * from (${part}) as ${sql.id(`p${index}`)}`);
  return sql`${sql.join(named, sql` union all `)}`;
}

function lapsesOf(session: Session, id: unknown, cause: LapseRow["cause"]): RawBuilder<unknown> {
  return sql`select * from ${session.table("lapses")} where schedule_id = ${id} and cause = ${sql.lit(cause)}`;
}

function byCause(lapses: readonly LapseRow[]): Facts["lapses"] {
  const lists = CAUSES.map((cause) => [cause, lapses.filter((lapse) => lapse.cause === cause)]);
  return Object.fromEntries(lists) as Facts["lapses"];
}

async function readLapses(
  session: Session,
  schedules: readonly Schedule[],
): Promise<Map<Schedule, Facts["lapses"]>> {
  const few = (id: unknown, cause: LapseRow["cause"]): RawBuilder<unknown> => {
    const direction = sql.raw(cause === "FAILED" ? "desc" : "asc");
    return sql`${lapsesOf(session, id, cause)}
      order by first_at ${direction}, serial ${direction} limit ${sql.lit(MOST_COUNTED + 1)}`;
  };
  const found = await selectEach<{ id: number }, LapseRow>(
    session,
    { id: "bigint" },
    schedules,
    ({ id }) => unionOf(CAUSES.map((cause) => few(id, cause))),
  );
  return new Map(schedules.map((schedule, index) => [schedule, byCause(found[index] ?? [])]));
}

async function readUnmet(
  session: Session,
  schedules: readonly Schedule[],
  known: readonly ProblemRow[],
  now: number,
): Promise<Map<Schedule, Unmet[]>> {
  const watched = schedules
    .filter(({ definition }) => definition.succeedWithin !== null)
    .map((schedule) => ({ schedule, id: schedule.id, after: excusedThrough(schedule) }));
  const columns = { id: "bigint", after: "bigint" } as const;
  type Bound = Record<keyof typeof columns, number>;
  type Unfinished = Pick<EventRow, "scheduled" | "state" | "origin" | "due_at">;
  const time = avoidKeyOrder("scheduled");
  const events = await selectEach<Bound, Unfinished>(session, columns, watched, ({ id, after }) =>
    unionOf(
      UNFINISHED_STATES.map(
        (state) => sql`select scheduled, state, origin, due_at from ${eventsIn(session, state)}
          where state = ${sql.lit(state)} and schedule_id = ${id} and ${time} > ${after} and origin <> 'MANUAL'
            and ${isNotAhead(state, now)} order by ${time} limit 1`,
      ),
    ),
  );
  const lapses = await selectEach<Bound, LapseRow>(session, columns, watched, ({ id, after }) =>
    unionOf(
      CAUSES.map(
        (cause) =>
          sql`${lapsesOf(session, id, cause)} and serial <= 0 and last_at > ${after} order by first_at limit 1`,
      ),
    ),
  );
  return new Map(
    watched.map(({ schedule, id, after }, index) => {
      const isOverdue = known.some((row) => row.schedule_id === id && row.code === "OVERDUE");
      const unfinished = (events[index] ?? []).map(({ scheduled, state, origin, due_at }) => ({
        scheduled,
        // A backfill is always of the past, which must not make a healthy schedule overdue at once.
        from: origin === "BACKFILL" && !isOverdue ? due_at : scheduled,
        fate: state,
      }));
      const lapsed = (lapses[index] ?? []).map((lapse) => {
        const rest = lapse.first_at > after ? null : partOf(lapse, after, lapse.last_at);
        const scheduled = rest?.first ?? lapse.first_at;
        return { scheduled, from: scheduled, fate: lapse.cause };
      });
      return [schedule, [...unfinished, ...lapsed]];
    }),
  );
}
