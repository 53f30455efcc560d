// Lists the ledger one trigger at a time. A trigger that ran is its event; skipped ones come from
// spans; those past the cursor come from the cadence.
import { yieldEventLoop } from "../base/slices.js";
import type { Session } from "../db/session.js";
import { LIMITS } from "../base/limits.js";
import type { Order, PageRequest } from "../base/page.js";
import { type Cadence, cadenceOf } from "../time/cadences/cadence.js";
import { stopwatch } from "../time/clock.js";
import type { Resumption } from "./change/pause.js";
import { markedUpTo, triggersOf, triggersWithMarked } from "./decide/cadence.js";
import type { EventOrigin, Schedule, SkipReason, Trigger, TriggerOutcome } from "./model.js";
import { findTriggerEvents } from "./store/events.js";
import { findSchedules, listSchedules } from "./store/schedules.js";
import { findSpans, type LedgerRange, triggersIn } from "./store/spans.js";

export interface TriggerQuery {
  from: number | null;
  /** By default, just after now. */
  to: number | null;
  outcome: TriggerOutcome | null;
  order: Order;
  now: number;
}

/** Consecutive triggers with one outcome, both ends included. */
interface Run {
  cadence: Cadence;
  first: number;
  last: number;
  outcome: TriggerOutcome;
  skipReason?: SkipReason;
}

const LONGEST_STEPPING_MS = 20;
const BEGINNING = -8e15;
const ORIGINS: Partial<Record<TriggerOutcome, EventOrigin[]>> = {
  ON_TIME: ["ON_TIME"],
  REPLAYED: ["REPLAY"],
};

export async function listTriggersOfEach(
  session: Session,
  schedules: readonly Schedule[],
  query: TriggerQuery,
  { after, limit }: PageRequest<[number]>,
): Promise<Trigger[][]> {
  const { outcome, order } = query;
  const isForward = order === "OLDEST_FIRST";
  const bounds = schedules.map((schedule) => {
    const now = Math.max(query.now, schedule.decidedUntil);
    const earliest = Math.max(
      query.from ?? BEGINNING,
      after && isForward ? after[0] + 1 : BEGINNING,
    );
    const latest = Math.min(
      (query.to ?? now + 1) - 1,
      after && !isForward ? after[0] - 1 : Infinity,
    );
    return { schedule, id: schedule.id, now, earliest, latest };
  });
  // Reading no further than the cursor that was read keeps the three sources consistent.
  const decided = bounds.map(({ schedule, id, earliest, latest }) => ({
    id,
    earliest,
    latest:
      outcome === "REPLAYED" && schedule.replayed === 0
        ? BEGINNING
        : Math.min(latest, schedule.ranEarly.at(-1)?.last ?? schedule.decidedUntil),
  }));
  const origins = outcome === null ? (["ON_TIME", "REPLAY"] as const) : ORIGINS[outcome];
  const events = origins ? await findTriggerEvents(session, decided, origins, order, limit) : [];
  const spans =
    outcome === null || outcome === "SKIPPED"
      ? await findSpans(session, decided, order, limit)
      : [];

  const lists: Trigger[][] = [];
  let yieldedAt = stopwatch();
  for (const [index, { schedule, now, ...range }] of bounds.entries()) {
    // Stepping through a page of a rule's triggers can take longer than any query here.
    if (stopwatch() - yieldedAt > LONGEST_STEPPING_MS) {
      await yieldEventLoop();
      yieldedAt = stopwatch();
    }
    const cadence = triggersOf(schedule);
    const skipped = (spans[index] ?? []).map((span): Run => ({
      cadence: triggersIn(span),
      first: span.first_at,
      last: Math.min(span.last_at, schedule.decidedUntil),
      outcome: "SKIPPED",
      skipReason: span.reason,
    }));
    const open: Run[] = [
      { cadence, first: schedule.decidedUntil + 1, last: now, outcome: "UNDECIDED" },
      { cadence, first: now + 1, last: Infinity, outcome: "UPCOMING" },
    ];
    const marked = markedUpTo(schedule, Infinity).map((time): Run => ({
      cadence: triggersWithMarked(schedule),
      first: time,
      last: time,
      outcome: "SKIPPED",
      skipReason: "BY_HAND",
    }));
    const isWanted = (run: Run): boolean => (outcome ?? run.outcome) === run.outcome;
    const listed = (runs: Run[]): Trigger[] =>
      expand(schedule, runs.filter(isWanted), range, isForward, limit);
    const ran = (events[index] ?? []).map(({ scheduled, origin }): Trigger => ({
      schedule,
      scheduled,
      outcome: origin === "REPLAY" ? "REPLAYED" : "ON_TIME",
      skipReason: null,
    }));
    lists.push(
      [...ran, ...listed([...skipped, ...open]), ...listed(marked)]
        .sort((left, right) =>
          isForward ? left.scheduled - right.scheduled : right.scheduled - left.scheduled,
        )
        .slice(0, limit),
    );
  }
  return lists;
}

/**
 * For each schedule, the time of its latest trigger up to `upTo`. The ledger knows it across edits.
 * Before the ledger, and where that was pruned, the present cadence has to tell.
 */
export async function findLatestTriggers(
  session: Session,
  wanted: readonly { schedule: Schedule; upTo: number }[],
): Promise<(number | null)[]> {
  const ranges = wanted.map(({ schedule, upTo }) => ({
    id: schedule.id,
    earliest: schedule.prunedBefore ?? BEGINNING,
    latest: upTo,
  }));
  const events = await findTriggerEvents(session, ranges, ["ON_TIME", "REPLAY"], "NEWEST_FIRST", 1);
  const spans = await findSpans(session, ranges, "NEWEST_FIRST", 1);
  return wanted.map(({ schedule, upTo }, index) => {
    const span = spans[index]?.[0];
    const undecided =
      upTo > schedule.decidedUntil ? triggersWithMarked(schedule).previous(upTo + 1) : null;
    const latest = Math.max(
      events[index]?.[0]?.scheduled ?? -Infinity,
      (span && triggersIn(span).previous(upTo + 1)) ?? -Infinity,
      undecided !== null && undecided > schedule.decidedUntil ? undecided : -Infinity,
    );
    return latest > -Infinity ? latest : cadenceOf(schedule.definition.cadence).previous(upTo + 1);
  });
}

/** Every schedule's triggers, by name and then by time. */
export async function listAllTriggers(
  session: Session,
  prefix: string | null,
  query: TriggerQuery,
  { after, limit, backwards }: PageRequest<[string, number]>,
): Promise<Trigger[]> {
  const triggers: Trigger[] = [];
  if (after?.[0].startsWith(prefix ?? "")) {
    const begun = await findSchedules(session, { names: [after[0]] });
    triggers.push(
      ...(await listTriggersOfEach(session, begun, query, { after: [after[1]], limit })).flat(),
    );
  }
  let lastName: [string] | null = after && [after[0]];
  // One schedule may fill the page or thousands may have nothing, so the batches start small and grow.
  for (
    let batch = 4;
    triggers.length < limit;
    batch = Math.min(batch * 4, Math.ceil(LIMITS.replyRows / limit), LIMITS.page)
  ) {
    const schedules: Schedule[] = await listSchedules(
      session,
      { prefix },
      { after: lastName, limit: batch, backwards },
    );
    const last = schedules.at(-1);
    if (!last) break;
    const lists = await listTriggersOfEach(session, schedules, query, {
      after: null,
      limit: limit - triggers.length,
    });
    triggers.push(...lists.flat().slice(0, limit - triggers.length));
    lastName = [last.name];
    await yieldEventLoop();
  }
  return triggers;
}

/** From the decision itself, so that a preview lists them as the real resume would. */
export function listMissedTriggers(
  { before: schedule, settlement }: Resumption,
  { after, limit }: PageRequest<[number]>,
): Trigger[] {
  const { skips, replay, until } = settlement;
  const range = { earliest: after ? after[0] + 1 : BEGINNING, latest: until };
  const skipped = skips.map((skip): Run => ({
    ...skip,
    cadence: triggersWithMarked(schedule),
    outcome: "SKIPPED",
    skipReason: skip.reason,
  }));
  const replayed: Run[] = replay
    ? [{ ...replay, cadence: triggersOf(schedule), outcome: "REPLAYED" }]
    : [];
  return [skipped, replayed]
    .flatMap((runs) => expand(schedule, runs, range, true, limit))
    .sort((left, right) => left.scheduled - right.scheduled)
    .slice(0, limit);
}

/** Lists the single triggers of these runs, which must not overlap. */
function expand(
  schedule: Schedule,
  runs: Run[],
  range: Omit<LedgerRange, "id">,
  isForward: boolean,
  limit: number,
): Trigger[] {
  const triggers: Trigger[] = [];
  for (const { cadence, outcome, skipReason = null, ...run } of runs.toSorted((left, right) =>
    isForward ? left.first - right.first : right.first - left.first,
  )) {
    const [first, last] = [Math.max(run.first, range.earliest), Math.min(run.last, range.latest)];
    let time: number | null = isForward ? first - 1 : last + 1;
    while (first <= last && triggers.length < limit) {
      time = isForward ? cadence.next(time) : cadence.previous(time);
      if (time === null || time < first || time > last) break;
      triggers.push({ schedule, scheduled: time, outcome, skipReason });
    }
  }
  return triggers;
}
