// The condition of `after`: an event begins only when each leader has done the same period, which
// is the time after the follower's previous trigger, up to and including the event's own.
import type { Session } from "../../db/session.js";
import type { Change } from "../change/change.js";
import { failFor, failForAbsent, firstAbsentRun, waitFor } from "../decide/after.js";
import { leadersOf } from "../decide/leaders.js";
import { triggersOf } from "../decide/cadence.js";
import { coveredThrough } from "../decide/cover.js";
import { isOwed } from "../decide/owed.js";
import type { Asking, Obstacle } from "../decide/readiness.js";
import type { Definition, Schedule } from "../model.js";
import { findEventsOfTriggers } from "../store/events.js";
import { findUnsucceeded, type Unsucceeded } from "../store/followers.js";
import { isUnfinished } from "../store/queue.js";
import { findSchedules } from "../store/schedules.js";
import { findSpans, type LedgerRange } from "../store/spans.js";
import { findLatestTriggers, listTriggersOfEach } from "../triggers.js";

const SKIPS_PER_PAGE = 500;

/** The triggers of one leader that one event needs. */
interface Need extends LedgerRange {
  asking: Asking;
  leader: Schedule;
  /** A time at which the leader should have run, but no longer had triggers. */
  absentAt: number | null;
}

export const afterLeaders = {
  appliesTo: (definition: Definition): boolean => leadersOf(definition).length > 0,
  check,
};

/**
 * It takes no lock on a leader. Whatever a leader commits meanwhile comes with a recheck, so an
 * event may wait a moment too long, but never for ever.
 */
async function check(
  { tx, environment }: Change,
  all: readonly Asking[],
): Promise<Map<Asking, Obstacle>> {
  const needs = await findNeeds(
    tx,
    all.filter(({ event }) => event.origin !== "MANUAL"),
  );
  // A later run of a leader with `coverFrom` will do for any earlier trigger.
  const now = environment.clock.now();
  const events = await findUnsucceeded(
    tx,
    needs.map((need) => (coveredThrough(need.leader) === null ? need : { ...need, latest: now })),
  );
  const spans = await findSpans(tx, needs, "OLDEST_FIRST", 1);
  const obstacles = new Map<Asking, Obstacle>();
  for (const [index, need] of needs.entries()) {
    const hasSkips =
      need.leader.adjustments.marked.length > 0 ||
      (spans[index] ?? []).some(({ last_at }) => last_at >= need.earliest);
    const obstacle = await obstacleTo(tx, need, events[index] ?? [], hasSkips);
    const earlier = obstacles.get(need.asking);
    // There is no use in waiting for one leader if another has failed.
    if (obstacle && (!earlier || (obstacle.isFinal && !earlier.isFinal)))
      obstacles.set(need.asking, obstacle);
  }
  return obstacles;
}

async function findNeeds(tx: Session, all: readonly Asking[]): Promise<Need[]> {
  if (all.length === 0) return [];
  const names = new Set(all.flatMap(({ schedule }) => leadersOf(schedule.definition)));
  const leaders = new Map(
    (await findSchedules(tx, { names: [...names] })).map((leader) => [leader.name, leader]),
  );
  const previous = await findLatestTriggers(
    tx,
    all.map(({ schedule, event }) => ({ schedule, upTo: event.scheduled - 1 })),
  );
  const pairs = all.flatMap((asking, index) => {
    const { definition, createdAt } = asking.schedule;
    // The very first trigger of a cadence has the time since its ledger began.
    const after = previous[index] ?? definition.since ?? createdAt;
    const own = leadersOf(definition).flatMap((name) => leaders.get(name) ?? []);
    return own.map((leader) => ({ asking, leader, after }));
  });
  const lasts = await findLatestTriggers(
    tx,
    pairs.map(({ asking, leader }) => ({ schedule: leader, upTo: asking.event.scheduled })),
  );
  return pairs.flatMap(({ asking, leader, after }, index) => {
    const { scheduled } = asking.event;
    const absentAt = firstAbsentRun(leader, scheduled);
    const latest = absentAt === null ? (lasts[index] ?? null) : scheduled;
    if (latest === null || isCovered(leader, latest)) return [];
    const earliest = isOwed(leader.definition) ? Math.min(after + 1, latest) : latest;
    return { asking, leader, id: leader.id, earliest, latest, absentAt };
  });
}

function isCovered(leader: Schedule, time: number): boolean {
  return time <= (coveredThrough(leader) ?? -Infinity);
}

/** A trigger with neither an event nor a skip is from before the ledger, or pruned, and counts as done. */
async function obstacleTo(
  tx: Session,
  need: Need,
  events: readonly Unsucceeded[],
  hasSkips: boolean,
): Promise<Obstacle | null> {
  const { leader, earliest, latest, absentAt } = need;
  if (absentAt !== null) return failForAbsent(leader, absentAt);
  const undecided = triggersOf(leader).next(Math.max(leader.decidedUntil, earliest - 1));
  const firstOpen = Math.min(
    ...events.filter(({ state }) => isUnfinished(state)).map(({ scheduled }) => scheduled),
    undecided !== null && undecided <= latest ? undecided : Infinity,
  );
  if (coveredThrough(leader) !== null) {
    if (firstOpen < Infinity) return waitFor(leader.name, latest);
    // Its run may have succeeded since the leader was read.
    const [again = leader] = await findSchedules(tx, { ids: [leader.id] });
    if (isCovered(again, latest)) return null;
  }

  const lost = events.find(({ state, scheduled }) => !isUnfinished(state) && scheduled <= latest);
  if (lost)
    return failFor(leader, lost.scheduled, lost.state === "FAILED" ? "FAILED" : "CANCELLED");
  // If the event must wait anyway, read only one page of skips. Otherwise each result of a long
  // backfill would read them all again.
  const skip = hasSkips
    ? await findUndoneSkip(tx, need, firstOpen < Infinity ? 1 : Infinity)
    : null;
  if (skip && !skip.hasEvent) return failFor(leader, skip.at, "SKIPPED");
  const awaited = Math.min(firstOpen, skip?.at ?? Infinity);
  return awaited < Infinity ? waitFor(leader.name, awaited) : null;
}

/**
 * Finds a skipped trigger that no backfill has made up for: it has no event, or its event has not
 * succeeded.
 */
async function findUndoneSkip(
  tx: Session,
  { leader, earliest, latest }: Need,
  mostPages: number,
): Promise<{ at: number; hasEvent: boolean } | null> {
  for (let pages = 0, from = earliest; pages < mostPages; pages++) {
    const [skips = []] = await listTriggersOfEach(
      tx,
      [leader],
      { from, to: latest + 1, outcome: "SKIPPED", order: "OLDEST_FIRST", now: latest },
      { after: null, limit: SKIPS_PER_PAGE },
    );
    const keys = skips.map(({ scheduled }) => ({ schedule_id: leader.id, scheduled }));
    const events = await findEventsOfTriggers(tx, keys);
    const missing = skips.find((_, index) => !events[index]);
    if (missing) return { at: missing.scheduled, hasEvent: false };
    const unfinished = events.find((event) => event?.state !== "SUCCEEDED");
    if (unfinished) return { at: unfinished.scheduled, hasEvent: true };
    const last = skips[SKIPS_PER_PAGE - 1];
    if (!last) break;
    from = last.scheduled + 1;
  }
  return null;
}
